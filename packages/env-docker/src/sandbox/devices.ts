import { z } from "@paddock/core/provider";
import type Docker from "dockerode";

const DEVICE = /^(\/[^:]+)(?::(\/[^:]+))?(?::([rwm]{1,3}))?$/;

export const deviceSchema = z.string().trim().regex(DEVICE, "expected /host/path[:/path/inside][:rwm]");

export function toEngineDevice(device: string): Docker.DeviceMapping {
  const [, PathOnHost = "", PathInContainer = PathOnHost, CgroupPermissions = "rwm"] = DEVICE.exec(device) ?? [];
  return { PathOnHost, PathInContainer, CgroupPermissions };
}
