/** What a name can hold that differs from run to run. Go writes each space in a name as `_`. */
const UNSTABLE = [
  // Temporary paths
  /(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/[^\s'"`)\]]+|(?:[A-Z]:)?[\\/]\S{0,260}?[\\/]_?Temp[\\/][^\s'"`)\]]+/gi,
  // UUIDs, addresses, Java's identity hashes and other random hex
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|0x[\da-f]{6,}|@[\da-f]{6,8}\b|(?<![a-z\d])(?=[a-f]*\d)[\da-f]{12,64}(?![a-z\d])/gi,
  // Dates and times, as ISO, JavaScript and Go write them
  /(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),?[ _](?:\w{3}[ _]+\d\d?|\d\d[ _]\w{3})(?:[ _]\d{4})?/g,
  /\d{4}[-/]\d\d[-/]\d\d|\d\d?\/\d\d?\/\d{4}|\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:[ _][AP]M)?|m=\+[\d.]+/g,
  // Seconds since 1970, and durations
  /(?<!\d)1\d{9}(?:\.?\d+)?|(?<!\d)\d+(?:\.\d+)? ?[mµn]s(?![a-z])|(?<!\d)\d+\.\d+s(?![a-z])/g,
  // Ports and process ids: named as such, or in the range that systems hand out
  /(?<=[\w\]]:|(?:port|pid)[ _:=-]{0,2})\d{2,7}(?!\d)|(?<![\d.])[3-6]\d{4}(?![\d.])/gi,
];

/** A name without its times, ports and temporary paths. */
export function stableName(name: string): string {
  if (!/[\d/\\]/.test(name)) return name;
  return UNSTABLE.reduce((text, pattern) => text.replace(pattern, "#"), name);
}
