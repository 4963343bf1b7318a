import { $, element } from "./common.js";

const api = await (await fetch("openapi.json")).json();

function fields(title, body) {
  const schema = api.components.schemas[body?.content?.["application/json"].schema.$ref?.split("/").pop()];
  const rows = Object.entries(schema?.properties ?? {}).map(([name, field]) => {
    const type = (field.anyOf ?? [field]).map((option) => option.type).join(" or ");
    return element("tr", {}, ...[element("code", {}, name), type, field.description].map((cell) => element("td", {}, cell)));
  });
  return rows.length ? [element("h3", {}, title), element("table", {}, ...rows)] : [];
}

for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, route] of Object.entries(methods)) {
    $("routes").append(
      element("h2", {}, `${method.toUpperCase()} ${path}`),
      element("p", {}, route.description ?? ""),
      ...fields("Request", route.requestBody),
      ...fields("Reply", route.responses[200]),
    );
  }
}
