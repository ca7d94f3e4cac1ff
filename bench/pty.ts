import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { NODE } from "./measure.ts";

/** A script on Node 24 in a pseudo-terminal. */
export function openPty(args, { cwd, env }) {
  const child = spawn(NODE, args, { cwd, env, name: "xterm-256color", cols: 100, rows: 30 });
  const exited = new Promise((done) => child.onExit(done));
  // Answers "what terminal are you?" as a real one does, so that no program waits for that.
  child.onData((data) => data.includes("\x1b[c") && child.write("\x1b[?62;22c"));
  return {
    /** Types the keys, and gives the time until the text is written. */
    shows(text, keys = "") {
      const began = performance.now();
      let recent = "";
      const shown = new Promise((resolve, reject) => {
        const deadline = setTimeout(() => reject(new Error(`${args[0]} never showed ${text}:\n${recent}`)), 60_000);
        const listener = child.onData((data) => {
          recent = recent.slice(-500) + data;
          if (!stripVTControlCharacters(recent).includes(text)) return;
          listener.dispose();
          clearTimeout(deadline);
          resolve(performance.now() - began);
        });
      });
      child.write(keys);
      return shown;
    },
    /** The most memory that it has held so far, on Linux. */
    peakMegabytes: () => Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1024,
    /** SIGTERM lets a program save its compile cache, as it does after any real use. */
    end() {
      child.kill("SIGTERM");
      return exited;
    },
  };
}

/** Until the frame with the editor and the model's name is drawn, and until a key typed at that moment shows. */
export async function timeFirstFrame(args, place) {
  const began = performance.now();
  const terminal = openPty(args, place);
  await terminal.shows("scripted");
  const frame = performance.now() - began;
  await terminal.shows("订单", "订单");
  const key = performance.now() - began;
  await terminal.end();
  return { frame, key };
}
