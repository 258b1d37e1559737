//! What each message gets, which depends on the stage of the server's life.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gen_lsp_types::json_rpc::{Id, ResponseObject};
use gen_lsp_types::{
    CompletionParams, CompletionRequest, DefinitionParams, DefinitionRequest,
    DidCloseTextDocumentParams, DocumentSymbolParams, DocumentSymbolRequest, ErrorCodes,
    HoverParams, HoverRequest, InitializeRequest, LspNotificationMethod, LspRequestMethod,
    SemanticTokensParams, SemanticTokensRequest, ShutdownRequest, SignatureHelpParams,
    SignatureHelpRequest, TextDocumentPositionParams,
};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, from_value};

use super::answers::{colours, completion, definition, hover, outline, signatures};
use super::capabilities::introduction;
use super::cursor::Cursor;
use super::diagnostics::Diagnostics;
use super::open_files::OpenFiles;
use super::transport::{Refusal, refuse, send};
use crate::shell::lint::WHILE_TYPING;
use crate::shell::{Error, Options, Shell};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Uninitialized,
    Serving,
    ShutDown,
}

pub struct Server {
    stage: Stage,
    open: OpenFiles,
    diagnostics: Diagnostics,
    /// It knows the built-in names, and runs nothing. Its files show the editor's unsaved text.
    shell: Shell,
}

impl Server {
    pub fn new(options: &Options) -> Self {
        let mut options = options.clone().timeout(WHILE_TYPING);
        let open = OpenFiles::over(&mut options.platform.files);
        Self {
            stage: Stage::Uninitialized,
            open,
            diagnostics: Diagnostics::default(),
            shell: Shell::new(options),
        }
    }

    pub fn is_shut_down(&self) -> bool {
        self.stage == Stage::ShutDown
    }

    pub fn publish_diagnostics(&mut self) -> Result<(), Error> {
        self.diagnostics.publish(self.shell.options(), &self.open)
    }

    pub fn respond(&mut self, id: Id, method: &str, params: Json) -> Result<(), Error> {
        // A bug in one answer must not cost the user the whole server.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.admit(id.clone(), method, params)));
        match outcome {
            Ok(Ok(response)) => send(&response),
            Ok(Err(refusal)) => refuse(id, refusal),
            Err(_) => refuse(id, Refusal::new(ErrorCodes::InternalError, "internal error")),
        }
    }

    /// Takes a request if the stage allows it.
    fn admit(&mut self, id: Id, method: &str, params: Json) -> Result<ResponseObject, Refusal> {
        match (self.stage, LspRequestMethod::from(method)) {
            (Stage::Uninitialized, LspRequestMethod::Initialize) => {
                // Nothing in them is used, so an oddity among an editor's capabilities does no harm.
                if !params.is_object() {
                    return Err(Refusal::new(ErrorCodes::InvalidParams, "expected an object"));
                }
                self.stage = Stage::Serving;
                Ok(ResponseObject::from_success::<InitializeRequest>(id, introduction()))
            }
            (Stage::Uninitialized, _) => {
                Err(Refusal::new(ErrorCodes::ServerNotInitialized, "initialize must come first"))
            }
            (Stage::Serving, LspRequestMethod::Initialize) => {
                Err(Refusal::new(ErrorCodes::InvalidRequest, "the server is already initialized"))
            }
            (Stage::Serving, LspRequestMethod::Shutdown) => {
                self.stage = Stage::ShutDown;
                Ok(ResponseObject::from_success::<ShutdownRequest>(id, ()))
            }
            (Stage::Serving, method) => self.answer(id, method, params),
            (Stage::ShutDown, _) => {
                Err(Refusal::new(ErrorCodes::InvalidRequest, "the server is shut down"))
            }
        }
    }

    /// The result is null for a file that is not open.
    fn answer(
        &self,
        id: Id,
        method: LspRequestMethod,
        params: Json,
    ) -> Result<ResponseObject, Refusal> {
        match method {
            LspRequestMethod::TextDocumentCompletion => {
                let params: CompletionParams = typed(params)?;
                let cursor = self.cursor(&params.text_document_position_params);
                let list = cursor.as_ref().and_then(completion).map(Into::into);
                Ok(ResponseObject::from_success::<CompletionRequest>(id, list))
            }
            LspRequestMethod::TextDocumentHover => {
                let params: HoverParams = typed(params)?;
                let cursor = self.cursor(&params.text_document_position_params);
                let help = cursor.as_ref().and_then(hover);
                Ok(ResponseObject::from_success::<HoverRequest>(id, help))
            }
            LspRequestMethod::TextDocumentSignatureHelp => {
                let params: SignatureHelpParams = typed(params)?;
                let cursor = self.cursor(&params.text_document_position_params);
                let help = cursor.as_ref().and_then(signatures);
                Ok(ResponseObject::from_success::<SignatureHelpRequest>(id, help))
            }
            LspRequestMethod::TextDocumentDefinition => {
                let params: DefinitionParams = typed(params)?;
                let cursor = self.cursor(&params.text_document_position_params);
                let place = cursor.and_then(|it| definition(&it, &self.open)).map(Into::into);
                Ok(ResponseObject::from_success::<DefinitionRequest>(id, place))
            }
            LspRequestMethod::TextDocumentDocumentSymbol => {
                let params: DocumentSymbolParams = typed(params)?;
                let document = self.open.document(&params.text_document.uri);
                let symbols = document.map(outline).map(Into::into);
                Ok(ResponseObject::from_success::<DocumentSymbolRequest>(id, symbols))
            }
            LspRequestMethod::TextDocumentSemanticTokensFull => {
                let params: SemanticTokensParams = typed(params)?;
                let tokens = self.open.document(&params.text_document.uri).map(colours);
                Ok(ResponseObject::from_success::<SemanticTokensRequest>(id, tokens))
            }
            _ => Err(Refusal::new(ErrorCodes::MethodNotFound, format!("cardsh has no {method}"))),
        }
    }

    fn cursor(&self, place: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        let document = self.open.document(&place.text_document.uri)?;
        Some(Cursor::new(&self.shell, document, document.offset(place.position)))
    }

    /// A notification has no reply, so one that is untimely, unknown or malformed is just dropped.
    pub fn take_notice(&mut self, method: &str, params: Json) -> Result<(), Error> {
        if self.stage != Stage::Serving {
            return Ok(());
        }

        match LspNotificationMethod::from(method) {
            LspNotificationMethod::TextDocumentDidOpen => {
                let Ok(params) = from_value(params) else { return Ok(()) };
                let uri = self.open.open(params);
                self.diagnostics.renew(&uri);
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let Ok(params) = from_value(params) else { return Ok(()) };
                let uri = self.open.change(params);
                self.diagnostics.renew(&uri);
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let Ok(params) = from_value::<DidCloseTextDocumentParams>(params) else {
                    return Ok(());
                };
                self.open.close(&params.text_document.uri);
                self.diagnostics.withdraw(params.text_document.uri)?;
            }
            LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => self.diagnostics.outdate(),
            _ => {}
        }
        Ok(())
    }
}

fn typed<P: DeserializeOwned>(params: Json) -> Result<P, Refusal> {
    from_value(params).map_err(|error| Refusal::new(ErrorCodes::InvalidParams, error))
}
