package gen

import "github.com/prepcheck/prepcheck/mir"

// kind is what the generator knows about a variable, at every point of a run.
// It is what lets it build operations that cannot trap.
type kind uint8

const (
	anInt kind = iota
	aString
	aFloat
	aScalar  // null, a bool, a number or a string
	intArray // at least core ints
	intMap   // ints, with the keys from 0 to core-1 among its keys
	anyArray // at least core scalars
	anyMap   // scalars, with the core keys
	rowArray // at least core intArrays
	aBox     // a user box that acts as an intArray
	aTable   // an intArray, an intMap or aBox
	numKinds
)

var kindNeeds = [numKinds]Features{
	aString: Strings, aFloat: Floats, aScalar: Mixed, intArray: Arrays, intMap: Maps, anyArray: Arrays,
	anyMap: Maps, rowArray: Arrays | Aliasing, aBox: Boxes | Arrays, aTable: Mixed | Arrays | Maps,
}

// variable is a name of the source program that the generator imagines. It
// stands for different SSA values as the code goes on.
type variable struct {
	kind  kind
	value mir.Value
	// frozen is set if the innermost loop has no phi for the variable, or if it is a counter.
	frozen bool
	// limit is above 0 for a loop's counter, which stays from 0 to limit-1 in the body.
	limit int64
}

// sum is the variable into which ints are folded, so that each reaches the output.
const sum = 0

// function builds one function, statement by statement.
type function struct {
	*program
	*mir.Builder
	vars   []variable
	loops  []*loop
	budget int
	// weight is the most times that the current statement can run in one call.
	weight, maxWeight int64
	nesting           int // of statements
	isMain            bool
	quiet             bool // new loops carry only what they must
	quietFrom         int  // the number of loops that were open before those
}

func (p *program) newFunction(name string, params []kind, budget int) *function {
	f := p.functionOf(mir.NewFunction(name, len(params)), budget)
	for i, k := range params {
		f.declare(k, f.Func.Params[i])
	}
	return f
}

// functionOf adds a function to the module. Its parameters are no variables.
func (p *program) functionOf(b *mir.Builder, budget int) *function {
	f := &function{program: p, Builder: b, budget: budget, weight: 1, maxWeight: 48, vars: make([]variable, 1, 16)}
	p.module.Functions = append(p.module.Functions, f.Func)
	f.vars[sum].value = f.Int(f.between(0, 9))
	return f
}

// full reports whether the function, with what it has added to the module, has used up its budget.
func (f *function) full() bool {
	size := f.Func.NumValues() + len(f.Func.Blocks)
	if f.isMain {
		size += 8 * (len(f.module.Functions) - 1)
	}
	return size >= f.budget
}

func (f *function) declare(k kind, v mir.Value) int {
	f.vars = append(f.vars, variable{kind: k, value: v})
	return len(f.vars) - 1
}

// declareInitial gives the entry function its variables. Later statements of its
// outermost level add none, so that each depends little on those before it.
func (f *function) declareInitial() {
	f.declare(anInt, f.intConst())
	for _, k := range []kind{intArray, intMap, oneOf(f, aString, aString, aFloat, aScalar)} {
		if f.has(kindNeeds[k]) {
			f.declare(k, f.fresh(k))
		}
	}
	k := oneOf(f, intArray, anyArray, anyMap, rowArray, aBox, aTable, aScalar, aFloat)
	if f.has(kindNeeds[k]) && f.chance(50) {
		f.declare(k, f.fresh(k))
	}
}

// find returns a variable of a kind, or -1. With assignable, only one that may be assigned here.
func (f *function) find(k kind, assignable bool) int {
	start := f.Intn(64) * len(f.vars) / 64
	for i := range f.vars {
		at := (start + i) % len(f.vars)
		v := &f.vars[at]
		if v.kind == k && (!assignable || !v.frozen && at != sum) {
			return at
		}
	}
	return -1
}

// any returns a value of a kind: that of a variable, which it declares if need be.
func (f *function) any(k kind) mir.Value {
	at := f.find(k, false)
	if at < 0 {
		at = f.declare(k, f.fresh(k))
	}
	return f.use(f.vars[at].value)
}

// assign puts v in a variable of its kind, whose old value is observed first, or in a new one.
func (f *function) assign(k kind, v mir.Value) {
	at := f.find(k, true)
	if at >= 0 {
		if k <= aScalar || f.chance(30) {
			f.observe(k, f.vars[at].value)
		}
		f.vars[at].value = v
		return
	}
	f.declare(k, v)
}

// use passes v through copies, as Hakorune's compiler does before most uses.
func (f *function) use(v mir.Value) mir.Value {
	for range 3 {
		if !f.chance(f.copyRate) {
			break
		}
		v = f.Copy(v)
	}
	return v
}

// scoped runs build, then observes and forgets the variables that it declared.
func (f *function) scoped(build func()) {
	outer := len(f.vars)
	f.nesting++
	build()
	f.nesting--
	f.observeFrom(outer)
	f.vars = f.vars[:outer]
}

// statements builds up to n statements, and at least one.
func (f *function) statements(n int) {
	for f.statement(); n > 1 && !f.full(); n-- {
		f.statement()
	}
}

func (f *function) statement() {
	chosen := &policies[0]
	for range 4 {
		p := oneOf(f, f.policies...)
		if f.nesting <= 12 && (p.fits == nil || p.fits(f)) {
			chosen = p
			break
		}
	}
	if f.isMain && f.nesting == 0 {
		f.scoped(func() { chosen.build(f) })
	} else {
		chosen.build(f)
	}
}

// do calls a method for its effect alone.
func (f *function) do(name string, args ...mir.Value) {
	f.Method(name, args...)
	f.dropResult()
}

// dropResult leaves the last call without a dst, or with one that nothing uses.
func (f *function) dropResult() {
	if f.chance(60) {
		f.Block.Instrs[len(f.Block.Instrs)-1].Dst = mir.NoValue
	}
}

func (f *function) length(v mir.Value) mir.Value {
	return f.Method(oneOf(f, "length", "length", "size", "len"), v)
}

func (f *function) str(s string) mir.Value { return f.Const(mir.String(s)) }

func (f *function) setField(box mir.Value, name string, v mir.Value) {
	f.Effect(mir.OpFieldSet, name, box, v)
}

func (f *function) field(box mir.Value, name string) mir.Value {
	return f.Define(mir.OpFieldGet, name, box).Dst
}
