import type { Env } from './home';

export interface CiJob {
  /** CI machines are short-lived, so all of a pipeline's machines count as one host with this name. */
  pipeline: string;
  url?: string;
  user?: string;
  branch?: string;
  /** This names the job that recurs, such as a workflow and one of its jobs. */
  job?: string;
  /** All steps of one attempt of that job share this, and a retry has another. */
  attempt?: string;
}

const joined = (separator: string, ...parts: (string | undefined)[]): string | undefined =>
  parts.filter(Boolean).join(separator) || undefined;

const branchOf = (ref: string | undefined): string | undefined => ref?.replace(/^refs\/heads\//, '');

function gitHub(env: Env): CiJob {
  const { GITHUB_SERVER_URL: server = 'https://github.com', GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: run } = env;
  return {
    pipeline: [repository ?? 'GitHub Actions', env.GITHUB_WORKFLOW].filter(Boolean).join(' · '),
    url: repository && run && `${server}/${repository}/actions/runs/${run}`,
    user: env.GITHUB_ACTOR,
    branch: env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME,
    job: joined(' / ', env.GITHUB_WORKFLOW, env.GITHUB_JOB),
    attempt: run && joined(' ', server, run, env.GITHUB_RUN_ATTEMPT, env.GITHUB_JOB),
  };
}

function gitLab(env: Env): CiJob {
  return {
    pipeline: [env.CI_PROJECT_PATH, 'GitLab CI'].filter(Boolean).join(' · '),
    url: env.CI_JOB_URL,
    user: env.GITLAB_USER_LOGIN,
    branch: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_REF_NAME,
    job: env.CI_JOB_NAME,
    attempt: env.CI_JOB_URL || env.CI_JOB_ID,
  };
}

function azurePipelines(env: Env): CiJob {
  const { SYSTEM_COLLECTIONURI: server, SYSTEM_TEAMPROJECT: project, BUILD_BUILDID: build } = env;
  return {
    pipeline: [project ?? 'Azure Pipelines', env.BUILD_DEFINITIONNAME].filter(Boolean).join(' · '),
    url: server && project && build && `${server}${encodeURIComponent(project)}/_build/results?buildId=${build}`,
    user: env.BUILD_REQUESTEDFOR,
    branch: branchOf(env.SYSTEM_PULLREQUEST_SOURCEBRANCH || env.BUILD_SOURCEBRANCH),
    job: joined(' / ', env.BUILD_DEFINITIONNAME, env.SYSTEM_JOBDISPLAYNAME),
    attempt: build && joined(' ', server, build, env.SYSTEM_JOBID, env.SYSTEM_JOBATTEMPT),
  };
}

function codeBuild(env: Env): CiJob {
  const project = env.CODEBUILD_BUILD_ID?.split(':')[0];
  return {
    pipeline: `${project} · CodeBuild`,
    url: env.CODEBUILD_BUILD_URL,
    user: env.CODEBUILD_INITIATOR,
    branch: branchOf(env.CODEBUILD_WEBHOOK_HEAD_REF),
    job: project,
    attempt: env.CODEBUILD_BUILD_ID,
  };
}

export function detectCi(env: Env): CiJob | undefined {
  if (env.GITHUB_ACTIONS === 'true') return gitHub(env);
  if (env.GITLAB_CI === 'true') return gitLab(env);
  if (env.TF_BUILD?.toLowerCase() === 'true') return azurePipelines(env);
  if (env.CODEBUILD_BUILD_ID) return codeBuild(env);
  return env.CI && !/^(?:false|0)$/i.test(env.CI) ? { pipeline: 'CI' } : undefined;
}
