import { largest } from "../../support/lists.ts";
import { plainText } from "../../support/plain-text.ts";

/** Tracks which phrases occur in a text that arrives in pieces. */
export class PhraseSearch {
  /** From each phrase as the user wrote it to its plain form. */
  readonly #unseen: Map<string, string>;
  readonly #overlap: number;
  #tail = "";

  constructor(phrases: string[]) {
    this.#unseen = new Map(phrases.map((phrase) => [phrase, plainText(phrase) || phrase]));
    this.#overlap = largest(
      phrases.map((phrase) => phrase.length),
      1,
    );
  }

  get done(): boolean {
    return this.#unseen.size === 0;
  }

  write(text: string): void {
    const window = this.#tail + text;
    for (const [phrase, plain] of this.#unseen) {
      if (window.includes(plain)) this.#unseen.delete(phrase);
    }
    this.#tail = window.slice(-this.#overlap);
  }

  saw(phrase: string): boolean {
    return !this.#unseen.has(phrase);
  }
}
