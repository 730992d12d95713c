# Each replaces a piece of agent.py, and does no harm in a short call in which all goes well.
forgets-long-calls:
  correct: |2
            self.messages.append({"role": "user", "content": heard or "[Nothing was understood.]"})
  buggy: |2
            self.messages.append({"role": "user", "content": heard or "[Nothing was understood.]"})
            # Saves tokens.
            turns = [at for at, past in enumerate(self.messages) if past["role"] == "user"]
            del self.messages[: turns[-4] if len(turns) > 4 else 0]
repeats-writes:
  correct: |2
                return self.send(f"/api/{name}", arguments)
  buggy: |2
                answer: Json = self.send(f"/api/{name}", arguments)
                # The back office is flaky.
                return self.send(f"/api/{name}", arguments) if answer.get("status") == 504 else answer
never-reads-twice:
  correct: |2
            return self.send(f"/api/{name}?{urlencode(arguments)}")
  buggy: |2
            # Keeps us under the rate limit.
            path, seen = f"/api/{name}?{urlencode(arguments)}", vars(self).setdefault("seen", {})
            if path not in seen:
                seen[path] = self.send(path)
            return seen[path]
cuts-long-results:
  correct: |2
                    result = json.dumps(self.use(function["name"], json.loads(function["arguments"])))
  buggy: |2
                    result = json.dumps(self.use(function["name"], json.loads(function["arguments"])))
                    result = result[:600]
