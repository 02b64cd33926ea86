/** An error answer, in the form that Daytona gives it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  toResponse(): Response {
    const { status, message, headers } = this;
    return Response.json({ statusCode: status, message }, { status, headers });
  }
}
