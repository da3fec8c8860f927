use crate::base::{Finding, secrets};
use crate::lint::Context;
use crate::lint::inventory::File;
use crate::rule;

rule! {
    /// A file holds what looks like a real token or private key.
    ///
    /// Whatever a host loads is sent to the model's provider, and whatever is committed reaches
    /// every clone. Revoke the credential, and name an environment variable in its place.
    ///
    /// forge knows credentials by their issuers' prefixes: AWS, GitHub, GitLab, Anthropic, OpenAI,
    /// Stripe, Slack, Google, Hugging Face, npm and PyPI, with JSON web tokens and PEM private keys.
    /// Samples such as `ghp_xxxx…` pass, and so does a password, which has no shape. Reports mask
    /// the credential.
    EXPOSED_SECRET = "exposed-secret", Error, opt_in
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let source = file.source(context.workspace);
    findings.extend(secrets::find(source.text()).into_iter().map(|secret| {
        EXPOSED_SECRET
            .at(source.span(secret.range), format!("this looks like {}", secret.kind))
            .help("revoke it, and name an environment variable in its place")
    }));
}
