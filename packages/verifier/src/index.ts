export { applyVerification } from './finding-evidence.js';
export { parseVerificationPlan, readVerificationPlan, verificationPlanSchema } from './plan.js';
export type { VerificationPlan, VerificationPlanInput } from './plan.js';
export { proposePlan } from './propose.js';
export { verificationReportSchema } from './report.js';
export type { CheckResult, VerificationReport } from './report.js';
export { assertSandbox } from './sandbox.js';
export { verify } from './verify.js';
export type { VerifyOptions } from './verify.js';
