export { applyVerification } from './finding-evidence.js';
export { parseVerificationPlan, readVerificationPlan, verificationPlanSchema } from './plan.js';
export type { VerificationPlan, VerificationPlanInput } from './plan.js';
export { proposePlan } from './propose.js';
export { verificationReportSchema, type VerificationReport } from './report.js';
export { assertSandbox } from './sandbox.js';
export { verify, type VerifyOptions } from './verify.js';
