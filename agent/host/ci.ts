import type { Env } from './home';

export interface CiJob {
  /** CI machines are short-lived, so all of a pipeline's machines count as one host with this name. */
  pipeline: string;
  url?: string;
  user?: string;
  branch?: string;
}

function gitHub(env: Env): CiJob {
  const { GITHUB_SERVER_URL: server = 'https://github.com', GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: run } = env;
  return {
    pipeline: [repository ?? 'GitHub Actions', env.GITHUB_WORKFLOW].filter(Boolean).join(' · '),
    url: repository && run && `${server}/${repository}/actions/runs/${run}`,
    user: env.GITHUB_ACTOR,
    branch: env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME,
  };
}

function gitLab(env: Env): CiJob {
  return {
    pipeline: [env.CI_PROJECT_PATH, 'GitLab CI'].filter(Boolean).join(' · '),
    url: env.CI_JOB_URL,
    user: env.GITLAB_USER_LOGIN,
    branch: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_REF_NAME,
  };
}

export function detectCi(env: Env): CiJob | undefined {
  if (env.GITHUB_ACTIONS === 'true') return gitHub(env);
  if (env.GITLAB_CI === 'true') return gitLab(env);
  return env.CI && !/^(?:false|0)$/i.test(env.CI) ? { pipeline: 'CI' } : undefined;
}
