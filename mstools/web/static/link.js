// The page's line to the server, which holds the game and all of its rules.

const POLL_MS = 60;

export async function request(path, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("the server has stopped: run mstools play --web again");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export class Link {
  #queue = Promise.resolve();
  #poll;

  constructor(onState, onError) {
    this.onState = onState;
    this.onError = onError;
  }

  /** Send a command, or with none just look. Requests go one at a time, so moves keep their order. */
  send(command, onError = this.onError) {
    this.#queue = this.#queue.then(async () => {
      clearTimeout(this.#poll);
      try {
        const state = await this.#exchange(command);
        if (state.busy) this.#poll = setTimeout(() => this.send(), POLL_MS);
        this.onState(state, command);
        return true;
      } catch (error) {
        onError(error);
        return false;
      }
    });
    return this.#queue;
  }

  /** The tab remembers its game across a reload, and starts another if the server does not. */
  async #exchange(command) {
    try {
      if (sessionStorage.game) return await request(`games/${sessionStorage.game}`, command);
    } catch (error) {
      if (error.status !== 404) throw error;
    }
    sessionStorage.game = (await request("games", {})).key;
    return request(`games/${sessionStorage.game}`);
  }
}
