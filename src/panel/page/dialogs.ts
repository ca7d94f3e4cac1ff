import type { Phrase } from "../../core/language.ts";
import { h } from "./dom.ts";

/**
 * Shows a form, and resolves once it is closed. `send` gives nothing when it is done, or what the user must read first.
 * That, or its error, keeps the form open with what was typed.
 */
export function openDialog(
  title: Phrase,
  content: Node[],
  drawButtons: (close: () => void) => Node[],
  send: () => Promise<Node[] | undefined>,
): Promise<void> {
  const problem = h("div", { className: "problem-line", role: "alert" });
  const close = () => dialog.close();
  const form = h("form", {}, h("h2", {}, title), ...content, problem, h("footer", {}, ...drawButtons(close)));
  const dialog = document.body.appendChild(h("dialog", {}, form));

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const objection = await send().catch((error: Error) => [error.message]);
    form.ariaBusy = null;
    if (!objection) return close();
    problem.replaceChildren(...objection);
    dialog.scrollTop = dialog.scrollHeight;
  };

  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve();
    });
  });
}
