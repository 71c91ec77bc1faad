package hakogen

import (
	"sync"

	"github.com/prepcheck/prepcheck/hako"
)

// cellMethods are those of each box that the templates take for a $box. All have ints in v and w.
const cellMethods = `
  birth(v) { me.v = v; me.w = 2 }
  read() { return me.v }
  bump(d) { me.v = me.v + d; return me.v }
  swap() { local old = me.v; me.v = me.w; me.w = old; return me.read() }
  loud() { print(me.v); return me }
  minus(other) { return me.v - other.v }
  mix(other, d) { return me.w + other.w + d }
`

// libraryText declares what the templates use. A program holds only the parts that it reaches.
const libraryText = `
static const TABLE: u16[] = [3, 1 + 4, 2 * 8, 65535]
enum Shape { Dot(i64) Line(i64) Empty }
record Pair { left: i64 right: i64 }
box Cell { v w ` + cellMethods + `}
box Exact { v: i64 w: i64 ` + cellMethods + `}
box Boxed { v: IntegerBox w: IntegerBox ` + cellMethods + `}
box Twin {
  v w
  birth(v) { me.v = v + 10; me.w = 5 }
  read() { return me.w }
  bump(d) { me.w = me.w + d; return me.w }
  swap() { return 7 }
  loud() { print(me.w); return me }
  minus(other) { return other.v }
  mix(other, d) { return d }
}
box Preset { first = 3; second: i64 = 4; get both: i64 => me.first + me.second }
box Narrow { small: u8 size: usize put(x) { me.small = x; return 0 } }
box Holder { item: Cell delegate item exposes { read as peek } }
box Bag { items label any }
box Named { str() { return "named" } }
box Shown { toString() { return "shown" } }
box Mimic {
  get(i) { return 70 }
  set(i, x) { print(x); return 71 }
  push(x) { return 72 }
  length() { return 73 }
  size() { return 74 }
  has(k) { return 75 }
  substring(a, b) { return "mimic" }
  indexOf(s) { return 76 }
  equals(x) { return 77 }
}
static box Lib {
  trace(x) { print(x); return x }
  same(x) { return x }
  add(a, b) { return a + b }
  second(a, b) { return b }
  twice(x) { return me.add(x, x) }
  isSmall(x) { return x < 2 }
  isLetter(c) { return c == "a" }
  sign(x) { if x < 0 { return -1 } else if x == 0 { return 0 } else { return 1 } }
  pick(x) { return match (x) { 0 => 5, 1 => 6, _ => 7 } }
  spell(x) { return match (x) { 0 => "zero", 1 => true, _ => 7 } }
  fib(n) { if n < 2 { return n } return Lib.fib(n - 1) + Lib.fib(n - 2) }
  isEven(n) { if n == 0 { return true } return Lib.isOdd(n - 1) }
  isOdd(n) { if n == 0 { return false } return Lib.isEven(n - 1) }
  exact(a: i64, b: i64): i64 { return a - b }
  exactLess(a: i64, b: i64) { return a + b < 3 }
  exactText(a: i64, b: i64) { return "n" + (a * b) }
  append(list, x) { list.push(x); return list }
  count(x) { return x.length() }
  poke(cell) { cell.v = cell.v + 1; return 0 }
  bump(cell) { return 40 }
  nothing() { return }
  report(x) { if x > 1 { print(x) } }
  note(x) { if x > 1 { return x } }
}
function triple(x) { return x * 3 }
box Worker { v w ` + cellMethods + `
  width(x) { local pair = Pair { left: x, right: 9 }; return me.span(pair) + 1 }
  span(pair: Pair) { local width = pair.right - pair.left; return width }
}
`

type parsedLibrary struct {
	file *hako.File
	// worker is the box that generated methods are added to. It is not in the file.
	worker *hako.Box
}

var library = sync.OnceValue(func() parsedLibrary {
	file := mustParse(libraryText)
	last := len(file.Boxes) - 1
	worker := file.Boxes[last]
	file.Boxes = file.Boxes[:last]
	return parsedLibrary{file, worker}
})
