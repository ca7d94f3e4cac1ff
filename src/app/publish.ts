// Events and questions on their way out of the app: masked, and in the user's language.
import pLimit from "p-limit";
import type { Ask, Question } from "../core/ask.ts";
import type { Event, ObservedEvent, Observer } from "../core/events.ts";
import { type Language, localize, mapPhrase, type Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { maskData } from "../core/redact.ts";
import { maskArguments } from "../runtime/log/file.ts";

/** An event as people may see it: in their language, and with no secret. `withDetails` keeps a call's contents. */
export function toPublicEvent(event: Event<Phrase>, { language, redactor }: Project, withDetails = false): Event {
  const { args, output, ...rest } = event as Event<Phrase> & { args?: unknown; output?: Phrase };
  const shown: Record<string, unknown> = rest;
  if (withDetails && args !== undefined) shown.args = maskArguments(args, redactor);
  if (withDetails && output !== undefined) shown.output = localize(output, language);
  if (event.type === "steered") shown.text = redactor.mask(event.text);
  if ("message" in event && event.message !== undefined)
    shown.message = redactor.mask(localize(event.message, language));
  if (event.type === "tool" && event.subject) shown.subject = redactor.mask(event.subject);
  if (event.type === "command") shown.data = maskData(redactor, event.data);
  return shown as Event;
}

/** Each observer gets a copy of its own, so that none can change what another sees. */
export function createObservers() {
  const observers = new Set<Observer>();
  return {
    add(observer: Observer): () => void {
      observers.add(observer);
      return () => observers.delete(observer);
    },
    notify(event: ObservedEvent): void {
      // Each observer gets a copy of its own. Most events hold no object, and are quick to copy.
      const isFlat = Object.values(event).every((value) => typeof value !== "object");
      for (const observer of observers) {
        try {
          observer(isFlat ? { ...event } : structuredClone(event));
        } catch {
          // By contract an observer that throws hears no more, and the work goes on.
          observers.delete(observer);
        }
      }
    },
  };
}

/** Asks one question at a time, since parallel sub-agents may each need a yes. Secrets in it are masked. */
export function askOneAtATime(ask: Ask, { redactor }: Project): Ask {
  const queue = pLimit(1);

  const maskQuestion = ({ title, body, ...rest }: Question): Question => {
    // A command to approve is shown exactly: a guess at a password in it could hide what it does.
    const mask = body?.format === "command" ? redactor.maskCredentials : redactor.mask;
    return {
      ...rest,
      title: mapPhrase(title, redactor.mask),
      body: body && { ...body, text: mapPhrase(body.text, mask) },
    };
  };
  return (question, signal) => queue(() => (signal.aborted ? undefined : ask(maskQuestion(question), signal)));
}

/** A question in one language, for a view that is given plain text. */
export function translateQuestion({ title, body, options, ...rest }: Question, language: Language): Question<string> {
  return {
    ...rest,
    title: localize(title, language),
    body: body && { ...body, text: localize(body.text, language) },
    options: options.map(({ label, description, ...option }) => ({
      ...option,
      label: localize(label, language),
      description: description && localize(description, language),
    })),
  };
}
