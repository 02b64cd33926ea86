import { expect, test } from "vitest";
import { readDockerfile } from "./dockerfile.js";

test.for([
  ["RUN <<EOF\ntrue\nEOF", 2],
  ["RUN cat > /a << 'END'\nx\nEND", 2],
  ['RUN true && \\\n  cat <<-"END" >/a\nx\nEND', 2],
  ["run cat <<EOF >/a\r\nx\r\nEOF\r\n", 2],
  ["RUN true\nCOPY <<EOF /a\nx\nEOF", 3],
  ["RUN cat >/a <<123\nx\n123", 2],
  ["RUN cat >/a <<\\EOF\nx\nEOF", 2],
  ["RUN echo \"cout << endl\" 'a <<b' $((1 << n))", undefined],
  ["RUN cat <<< word", undefined],
  ["# cat <<EOF\nENV A=<<B", undefined],
])("the here-document of %j is on line %s", async ([text, line]) => {
  expect((await readDockerfile(`FROM a\n${text}`)).hereDocumentLine).toBe(line);
});

test("the images to pull leave out stages and what only the builder can work out", async () => {
  const { images } = await readDockerfile(`# syntax=front.test/end:1
ARG VERSION="3.13"
FROM python:\${VERSION}-slim AS Base
FROM --platform=linux/arm64 node AS node
FROM --platform=$BUILDPLATFORM golang
FROM base
FROM scratch
COPY --from=node /a /a
COPY --from=0 /a /a
COPY --from=tools.test/uv:1 /uv /uv`);
  expect(images).toMatchObject([
    { reference: "front.test/end:1" },
    { reference: "python:3.13-slim" },
    { reference: "node", platform: "linux/arm64" },
    { reference: "tools.test/uv:1" },
  ]);
});

test.for([
  ["COPY . /a", true],
  ['ADD ["./", "/a"]', true],
  ["COPY --chown=1 a * /a/", true],
  ["COPY a .", false],
  ["COPY --from=b / /a", false],
])("%s copies the whole context: %s", async ([text, expected]) => {
  expect((await readDockerfile(`FROM a\n${text}`)).copiesWholeContext).toBe(expected);
});
