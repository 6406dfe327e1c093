// A program's recorded steps, and where each command leads among them.

export class Recording {
  constructor(data) {
    Object.assign(this, data);
    this.last = data.steps.line.length - 1;
    this.dropStarts = new Set(data.drops.map(({ start }) => start));
    this.pictures = this.replayWrites();
  }

  /** The well after each step, with a character for each square. */
  replayWrites() {
    const [firstStep, firstPicture] = this.firstPicture;
    let picture = "";
    return this.steps.writes.map((writes, number) => {
      if (number === firstStep) picture = firstPicture;
      const marks = this.shared[this.steps.marks[number]];
      this.shared[writes].forEach((square, index) => {
        if (picture[square] !== marks[index]) picture = picture.slice(0, square) + marks[index] + picture.slice(square + 1);
      });
      return picture;
    });
  }

  /** All that is known of one step. */
  at(number) {
    const { line, level, test, printed, ...sharing } = this.steps;
    const step = { line: line[number], level: level[number], test: test[number], printed: printed[number], picture: this.pictures[number] };
    for (const [name, column] of Object.entries(sharing)) step[name] = this.shared[column[number]];
    return step;
  }

  dropAt(number) {
    return this.drops.findIndex(({ start, end }) => start <= number && number < end);
  }

  /** The first step from `number`, in a direction, that passes a test. */
  search(number, direction, passes) {
    for (let each = number; each >= 0 && each <= this.last; each += direction) if (passes(each)) return each;
    return undefined;
  }

  lastWriteOf(square, number) {
    return this.search(number, -1, (each) => this.shared[this.steps.writes[each]].includes(square));
  }

  /** Finds the step at which a value, or one element of it, became what it is at `number`. */
  lastChangeOf(value, element, number) {
    const [name, , , owner] = this.values[value];
    const textOf = (shown) => String(element ? shown?.[element[0]]?.[element[1]] : shown);
    const textAt = (step) => {
      const same = this.shared[this.steps.values[step]].map((each) => this.values[each]).find((each) => each[0] === name && each[3] === owner);
      return same && textOf(same[1]);
    };
    const isOwnStep = (step) => this.shared[this.steps.calls[step]].at(-1) === owner;
    const now = textOf(this.values[value][1]);
    let change = number;
    for (let step = number - 1; step >= 0; step--) {
      const text = textAt(step);
      if (text === undefined && !isOwnStep(step)) continue; // Another function cannot see it.
      if (text !== now) break;
      change = step;
      if (this.shared[this.steps.start[step]] === "enter" && isOwnStep(step)) break;
    }
    return change;
  }

  nextOnLine(line, number) {
    const isOnLine = (each) => this.steps.line[each] === line;
    return this.search(number + 1, 1, isOnLine) ?? this.search(0, 1, isOnLine);
  }

  /** Passes over what is inside a loop or a call, but never over the start of a drop. */
  over(number, direction) {
    const { level, start } = this.steps;
    const isStop = (each) =>
      level[each] < level[number] || this.dropStarts.has(each) ||
      (level[each] === level[number] && !["repeat", "leave"].includes(this.shared[start[each]]));
    return this.search(number + direction, direction, isStop) ?? (direction > 0 ? this.last : 0);
  }

  after(command, number) {
    const borders = [0, ...this.dropStarts, this.drops.at(-1)?.end ?? 0, this.last].filter((each) => each <= this.last);
    return {
      first: () => 0,
      last: () => this.last,
      down: () => Math.min(number + 1, this.last),
      up: () => Math.max(number - 1, 0),
      forward: () => this.over(number, 1),
      back: () => this.over(number, -1),
      next: () => borders.find((border) => border > number) ?? this.last,
      previous: () => borders.findLast((border) => border < number) ?? 0,
      wrong: () => this.wrong ?? number,
      test: () => this.test ?? number,
    }[command]();
  }
}
