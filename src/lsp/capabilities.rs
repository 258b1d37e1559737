//! What the server tells an editor that it can do.

use gen_lsp_types::{
    CompletionOptions, InitializeResult, SemanticTokensOptions, ServerCapabilities, ServerInfo,
    SignatureHelpOptions, TextDocumentSyncKind, TextDocumentSyncOptions,
};

use super::answers::legend;

pub fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion =
        CompletionOptions { trigger_characters: Some(characters(".:/")), ..Default::default() };
    let signatures =
        SignatureHelpOptions { trigger_characters: Some(characters("(,")), ..Default::default() };
    let colours =
        SemanticTokensOptions { legend: legend(), full: Some(true.into()), ..Default::default() };

    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        signature_help_provider: Some(signatures),
        definition_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        semantic_tokens_provider: Some(colours.into()),
        ..Default::default()
    };
    let server =
        ServerInfo { name: "cardsh".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(server) }
}

fn characters(all: &str) -> Vec<String> {
    all.chars().map(String::from).collect()
}
