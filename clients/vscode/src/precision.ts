/** The precision preview in a web view. */
import { randomUUID } from "node:crypto";
import * as path from "node:path";

import * as vscode from "vscode";

import type { Connection } from "./connection";

const SCRIPT = `const editor = acquireVsCodeApi();
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-path]");
  if (link) editor.postMessage({ path: link.dataset.path, line: Number(link.dataset.line) });
});`;

export async function showPrecision(
  server: Connection,
  document: vscode.TextDocument,
): Promise<void> {
  const column = vscode.window.activeTextEditor?.viewColumn ?? vscode.ViewColumn.One;
  const { html } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Running the shader" },
    () => server.execute<{ html: string }>("precision", document),
  );
  const panel = vscode.window.createWebviewPanel(
    "shaderlens.precision",
    `Precision of ${path.basename(document.fileName)}`,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, localResourceRoots: [] },
  );
  // The page's own policy allows nothing; this admits the one script.
  const nonce = randomUUID();
  panel.webview.html = html
    .replace("default-src 'none';", `default-src 'none'; script-src 'nonce-${nonce}';`)
    .replace("</body>", `<script nonce="${nonce}">${SCRIPT}</script></body>`);
  panel.webview.onDidReceiveMessage((link: { path: string; line: number }) =>
    vscode.window.showTextDocument(
      document.isUntitled ? document.uri : vscode.Uri.file(link.path),
      {
        viewColumn: column,
        selection: new vscode.Range(link.line - 1, 0, link.line - 1, 0),
      },
    ),
  );
}
