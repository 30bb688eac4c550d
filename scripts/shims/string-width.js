export default function stringWidth(text) {
  return text.length;
}
