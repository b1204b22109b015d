/** Read-only documents beside a shader, which follow its text and its cursor. */
import * as vscode from "vscode";

import type { Connection } from "./connection";

const SCHEME = "shaderlens";
const FORMS = {
  "spirv-asm": { suffix: "spvasm", language: "shaderlens-spirv" },
  llvm: { suffix: "ll", language: "shaderlens-llvm" },
  ast: { suffix: "tree", language: "shaderlens-tree" },
  preprocessed: { suffix: "i", language: undefined },
};
const TYPING_PAUSE_MS = 150;

interface Listing {
  text: string;
  /** For each of its lines, the line of the shader. */
  lines: (number | null)[];
}

interface View {
  source: vscode.TextDocument;
  emit: keyof typeof FORMS;
  listing: Listing;
  /** Why the listing is that of an earlier text. */
  error?: string;
  timer?: NodeJS.Timeout;
}

export class Views implements vscode.TextDocumentContentProvider {
  private readonly views = new Map<string, View>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  });
  private readonly subscriptions = [
    this.changed,
    this.mark,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      this.refreshSoon(document);
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (!vscode.window.visibleTextEditors.some((each) => keyOf(each) === uri.toString())) {
        this.views.delete(uri.toString());
      }
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      this.follow(textEditor);
    }),
  ];

  constructor(private readonly server: Connection) {}

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const view = this.views.get(uri.toString());
    const notice = view?.error ? `; Out of date: ${view.error}\n` : "";
    return view ? notice + view.listing.text : "";
  }

  async show(source: vscode.TextDocument, emit: View["emit"]): Promise<void> {
    const listing = await this.server.execute<Listing>("view", source, { emit });
    const { suffix, language } = FORMS[emit];
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${source.uri.path}.${suffix}` });
    this.views.set(uri.toString(), { source, emit, listing });
    this.changed.fire(uri);
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    const { document } = await vscode.window.showTextDocument(uri, beside);
    await vscode.languages.setTextDocumentLanguage(document, language ?? source.languageId);
    this.views.set(uri.toString(), { source, emit, listing });
  }

  /** Any shader may be one that a view's source includes. */
  private refreshSoon(edited: vscode.TextDocument): void {
    for (const [key, view] of this.views) {
      if (edited.uri.scheme !== SCHEME && edited.languageId === view.source.languageId) {
        clearTimeout(view.timer);
        view.timer = setTimeout(() => void this.refresh(key, view), TYPING_PAUSE_MS);
      }
    }
  }

  private async refresh(key: string, view: View): Promise<void> {
    try {
      view.listing = await this.server.execute<Listing>("view", view.source, { emit: view.emit });
      delete view.error;
    } catch (error) {
      view.error = (error as Error).message;
    }
    this.changed.fire(vscode.Uri.parse(key));
  }

  private follow(moved: vscode.TextEditor): void {
    const editors = vscode.window.visibleTextEditors;
    const { line } = moved.selection.active;
    moved.setDecorations(this.mark, []);
    for (const [key, { source, listing, error }] of this.views) {
      const lines = error ? [] : listing.lines;
      for (const other of editors) {
        if (moved.document === source && keyOf(other) === key) {
          this.highlight(
            other,
            lines.flatMap((from, at) => (from === line ? [at] : [])),
          );
        } else if (keyOf(moved) === key && other.document === source) {
          this.highlight(
            other,
            [lines[line]].filter((each) => typeof each === "number"),
          );
        }
      }
    }
  }

  private highlight(editor: vscode.TextEditor, lines: number[]): void {
    const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
    editor.setDecorations(this.mark, ranges);
    if (ranges[0]) {
      editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}

function keyOf(editor: vscode.TextEditor): string {
  return editor.document.uri.toString();
}
