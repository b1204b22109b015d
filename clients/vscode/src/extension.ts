import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const FORMS = {
  "shaderlens.writeSpirv": "spirv",
  "shaderlens.showSpirv": "spirv-asm",
  "shaderlens.showTree": "ast",
  "shaderlens.showPreprocessed": "preprocessed",
};
const OUTPUT_SCHEME = "shaderlens";

type Compiled = { text: string } | { path: string };

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const settings = vscode.workspace.getConfiguration("shaderlens");
  const command = settings.get("serverPath", "shaderlens");
  const shaders = vscode.workspace.createFileSystemWatcher("**/*.{glsl,h,inc}");
  const outputs = new Outputs();
  context.subscriptions.push(
    shaders,
    vscode.workspace.registerTextDocumentContentProvider(OUTPUT_SCHEME, outputs),
    ...Object.entries(FORMS).map(([name, emit]) =>
      vscode.commands.registerCommand(name, () => compile(emit, outputs)),
    ),
  );

  client = new LanguageClient(
    "shaderlens",
    { command, args: ["serve"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "glsl" })),
      initializationOptions: settings,
      synchronize: { configurationSection: "shaderlens", fileEvents: shaders },
    },
  );
  try {
    await client.start();
  } catch {
    const advice = "Install shaderlens, or give its path in the setting shaderlens.serverPath.";
    void vscode.window.showErrorMessage(`The shaderlens server did not start. ${advice}`);
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

async function compile(emit: string, outputs: Outputs): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!client || !document || (emit === "spirv" && !vscode.workspace.isTrusted)) {
    return;
  }
  const uri = client.code2ProtocolConverter.asUri(document.uri);
  const result = await client.sendRequest<Compiled>("workspace/executeCommand", {
    command: "shaderlens.compile",
    arguments: [{ uri, emit }],
  });
  if ("path" in result) {
    vscode.window.setStatusBarMessage(`Wrote ${result.path}`, 5000);
  } else {
    await outputs.show(`${document.uri.path}.${emit}`, result.text);
  }
}

/** Read-only documents that hold the text forms. */
class Outputs implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.path);
  }

  async show(path: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: OUTPUT_SCHEME, path });
    this.texts.set(uri.path, text);
    this.changed.fire(uri);
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    await vscode.window.showTextDocument(uri, beside);
  }
}
