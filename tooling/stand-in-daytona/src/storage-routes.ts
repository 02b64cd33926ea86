import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import type { Account } from "./account.js";

export const BUCKET = "build-contexts";

function xml(body: string): Response {
  return new Response(body, { headers: { "content-type": "application/xml" } });
}

export function snapshotRoutes(account: Account): Hono {
  return new Hono()
    .get("/", ({ req }) => {
      const page = Number(req.query("page") ?? 1);
      const size = Math.min(Number(req.query("limit") ?? 100), account.behaviour.pageSize);
      const all = [...account.snapshots.values()].map(({ record }) => record);
      const items = all.slice((page - 1) * size, page * size);
      return Response.json({ items, page, total: all.length, totalPages: Math.ceil(all.length / size) });
    })
    .get("/:id", ({ req }) => Response.json(account.snapshot(req.param("id")).record))
    .delete("/:id", ({ req }) => {
      const { record, remove } = account.snapshot(req.param("id"));
      record.state = "removing";
      Promise.allSettled([remove?.()]).then(() => account.snapshots.delete(record.id));
      return Response.json({});
    });
}

/** As much of S3 as the SDK's upload of a build context takes, in one piece or in several. */
export function bucketRoutes({ objects }: Account): Hono {
  const uploads = new Map<string | undefined, Buffer[]>();
  return new Hono({ strict: false })
    .get("/*", ({ req }) => {
      const keys = [...objects.keys()].filter((key) => key.startsWith(req.query("prefix") ?? ""));
      return xml(
        `<ListBucketResult>${keys.map((key) => `<Contents><Key>${key}</Key></Contents>`).join("")}</ListBucketResult>`,
      );
    })
    .put("/:key{.+}", async ({ req }) => {
      const bytes = Buffer.from(await req.arrayBuffer());
      const pieces = uploads.get(req.query("uploadId"));
      if (pieces) pieces[Number(req.query("partNumber")) - 1] = bytes;
      else objects.set(req.param("key"), bytes);
      return new Response(null, { headers: { etag: `"${randomUUID()}"` } });
    })
    .post("/:key{.+}", ({ req }) => {
      const pieces = uploads.get(req.query("uploadId"));
      if (pieces) {
        objects.set(req.param("key"), Buffer.concat(pieces));
        return xml("<CompleteMultipartUploadResult></CompleteMultipartUploadResult>");
      }
      const id = randomUUID();
      uploads.set(id, []);
      return xml(`<InitiateMultipartUploadResult><UploadId>${id}</UploadId></InitiateMultipartUploadResult>`);
    });
}
