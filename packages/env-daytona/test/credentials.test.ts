import { diagnoseProvider, listOwned, openSession } from "@paddock/core";
import { assertLoopback } from "@paddock/stand-in-kit";
import { afterEach, describe, expect, it, vi } from "vitest";
import { ALWAYS, daytona, engine, failure, startService } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!engine)("credentials", () => {
  function pointAt({ env }) {
    vi.stubEnv("DAYTONA_API_URL", env.DAYTONA_API_URL);
    assertLoopback(process.env.DAYTONA_API_URL);
  }

  it("names the variable that is missing, before any call", async () => {
    await using service = await startService();
    pointAt(service);
    await expect(openSession(daytona)).rejects.toMatchObject(failure("auth", "DAYTONA_API_KEY"));
    vi.stubEnv("DAYTONA_JWT_TOKEN", service.account.jwtToken);
    await expect(openSession(daytona)).rejects.toMatchObject(failure("auth", "DAYTONA_ORGANIZATION_ID"));
    expect(service.faults.calls()).toEqual([]);
  });

  it("names the variable that is wrong, without its value, and does not try again", async () => {
    await using service = await startService();
    pointAt(service);
    vi.stubEnv("DAYTONA_API_KEY", "dtn_wrong_key");
    const onProgress = vi.fn();
    const error = await openSession(daytona, {}, { onProgress }).catch((thrown) => thrown);
    expect(error).toMatchObject({ ...failure("auth", "Check DAYTONA_API_KEY"), retryable: false });
    expect(error.message).not.toContain("dtn_wrong_key");
    expect(service.faults.calls()).toHaveLength(1);
    expect(onProgress).not.toHaveBeenCalled();
    expect(await diagnoseProvider(daytona)).toMatchObject([{ subject: "credentials", status: "failed" }]);
  });

  it("takes a key with a stray newline, and a JWT in params over a key in the environment", async () => {
    await using service = await startService();
    const { apiKey, jwtToken, organizationId } = service.account;
    pointAt(service);
    vi.stubEnv("DAYTONA_API_KEY", `${apiKey}\n`);
    expect(await diagnoseProvider(daytona)).toMatchObject([{ status: "ok" }, { status: "ok" }]);
    vi.stubEnv("DAYTONA_API_KEY", "dtn_wrong_key");
    expect(await listOwned(daytona, { jwt_token: jwtToken, organization_id: organizationId })).toEqual([]);
  });

  it("tells a service that is down, or an address that is no URL, from a wrong key", async () => {
    await using service = await startService();
    service.faults.add({ on: /./, times: ALWAYS, answer: { status: 503 } });
    expect(await diagnoseProvider(daytona, service.login)).toMatchObject([{ subject: "service", status: "failed" }]);
    await expect(listOwned(daytona, service.login)).rejects.toMatchObject(failure("provider_unavailable"));
    const onProgress = vi.fn();
    await expect(service.open({}, { onProgress })).rejects.toMatchObject(failure("provider_unavailable"));
    expect([service.creates(), onProgress.mock.calls]).toEqual([[], []]);
    const schemeless = { api_url: service.login.api_url.replace("http://", "") };
    await expect(service.open(schemeless)).rejects.toMatchObject(failure("invalid_spec", "api_url"));
  });
});
