const RealDate = Date;
const now = () => RealDate.now() + Number(process.env.CLOCK_AHEAD_MS);

globalThis.Date = class extends RealDate {
  static now = now;

  constructor(...args) {
    super(...(args.length > 0 ? args : [now()]));
  }
};
