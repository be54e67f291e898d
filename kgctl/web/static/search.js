// A field wins over the question, so those left from an earlier search are emptied as a new question is typed.

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
const set = (field, value) => (field.type === "checkbox" ? (field.checked = !!value) : (field.value = value));

export function startAfresh(question) {
  const fields = [...question.form.querySelectorAll("[data-subject] :is(input, select)")];
  const leftOver = new Map(fields.map((field) => [field, valueOf(field)]));
  for (const field of fields) {
    for (const type of ["input", "change"]) field.addEventListener(type, () => leftOver.delete(field));
  }
  question.addEventListener("input", () => {
    const isNew = question.value.trim() && question.value.trim() !== question.defaultValue.trim();
    for (const [field, value] of leftOver) set(field, isNew ? "" : value);
    question.form.classList.toggle("outdated", !!isNew);
  });
}
