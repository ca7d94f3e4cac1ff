/** What the reader of each format makes of a document. */
export interface Extracted {
  text: string;
  /** How many were left out. */
  pictures: number;
}
