import { askSystem } from "./system.ts";

/**
 * What tells this Mac from every other, while its host name changes with the network. A virtual
 * one has nothing of the kind: its clones share the UUID.
 */
export function macHardwareId(): string | undefined {
  if (askSystem("/usr/sbin/sysctl", ["-n", "kern.hv_vmm_present"]) !== "0") return undefined;
  const device = askSystem("/usr/sbin/ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"]);
  return /"IOPlatformUUID" = "([0-9A-F-]{36})"/.exec(device ?? "")?.[1];
}
