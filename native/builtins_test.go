package native_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

// sameRun is stricter than outcome.Identical: it also holds what is unsupported, and the trace.
func sameRun(want, got *outcome.Outcome) bool {
	if want.End == outcome.Unsupported {
		return got.End == want.End && got.Detail == want.Detail && slices.Equal(got.Output, want.Output) && slices.Equal(got.Trace, want.Trace)
	}
	return outcome.Identical(want, got) && slices.Equal(got.Trace, want.Trace)
}

func describe(o *outcome.Outcome) string {
	return fmt.Sprintf("%q %q %s %.300s", o.Output, o.Errors, o.Ending(), o.Where())
}

// oddValues draws arguments.
type oddValues struct{ *rand.Rand }

var oddScalars = map[mir.Type][]mir.Const{
	mir.TypeNull: {{}},
	mir.TypeBool: {mir.Bool(false), mir.Bool(true)},
	mir.TypeInt: {
		mir.Int(0), mir.Int(1), mir.Int(1), mir.Int(2), mir.Int(3), mir.Int(-1), mir.Int(10), mir.Int(255),
		mir.Int(1 << 32), mir.Int(1 << 31), mir.Int(math.MaxInt64), mir.Int(math.MinInt64),
	},
	mir.TypeFloat: {mir.Float(0), mir.Float(math.Copysign(0, -1)), mir.Float(1), mir.Float(2.5), mir.Float(-7), mir.Float(1 << 63), mir.Float(math.NaN())},
	mir.TypeString: {
		mir.String(""), mir.String("a"), mir.String("1"), mir.String(" +2\u2003"), mir.String("-1"), mir.String("x"), mir.String("héllo"),
		mir.String("Banana, a Zebra"), mir.String("\u3000\t a b\u0085\u00a0"), mir.String("9223372036854775808"), mir.String("ArrayBox"), mir.String("Point"),
	},
}

func (r oddValues) among(types mir.TypeSet, depth int) outcome.Value {
	choices := slices.Collect((types &^ mir.Weaks).Each())
	t := choices[r.IntN(len(choices))]
	if oddScalars[t] != nil {
		return outcome.Value{Const: oddScalars[t][r.IntN(len(oddScalars[t]))]}
	}
	v := outcome.Value{Const: mir.Const{Type: t}, Contents: &outcome.Contents{}}
	if t == mir.TypeBox {
		v.Text = []string{"Point", mir.ConsoleBox}[r.IntN(2)]
	}
	items := []mir.TypeSet{mir.Ints, mir.Floats, mir.Numbers, mir.Strings, mir.AnyType}[r.IntN(5-min(depth, 1))]
	for _, key := range []string{"", "1", "a", "void", "x"}[:r.IntN(6)] {
		item := r.among(items, depth+1)
		if items == mir.AnyType && r.IntN(12) == 0 {
			item = v
		}
		v.Contents.Items = append(v.Contents.Items, item)
		if t != mir.TypeArray {
			v.Contents.Keys = append(v.Contents.Keys, key)
		}
	}
	return v
}

// oddCase is one instruction, and the types that its operands usually have.
type oddCase struct {
	in    mir.Instr
	usual []mir.TypeSet
}

func builtinCases() (cases []oddCase) {
	add := func(in mir.Instr, usual []mir.TypeSet, least int) {
		padded := append(slices.Clone(usual), mir.AnyType, mir.AnyType)
		for count := max(len(usual)-1, least); count <= len(padded); count++ {
			cases = append(cases, oddCase{in, padded[:count]})
		}
	}
	for receiver := range (mir.AnyType &^ mir.Weaks).Each() {
		for _, row := range mir.AllMethods(receiver) {
			for _, name := range row.Names {
				add(mir.Instr{Op: mir.OpMethod, Name: name}, append([]mir.TypeSet{receiver.Set()}, row.Params...), 1)
			}
		}
	}
	for _, row := range mir.Externs {
		usual := slices.Clone(row.Params)
		if len(usual) > 0 && row.Effects.Has(mir.WritesHeap) || row.Helper != nil || row.Moves == mir.GivesElement {
			usual[0] = mir.Collections
		}
		add(mir.Instr{Op: mir.OpCall, Name: row.Names[len(row.Names)-1], Extern: true}, usual, 0)
	}
	return cases
}

func opCases() (cases []oddCase) {
	add := func(in mir.Instr, usual ...mir.TypeSet) { cases = append(cases, oddCase{in, usual}) }
	for operator := mir.Operator(1); operator.Op() != mir.OpUnsupported; operator++ {
		usual := []mir.TypeSet{operator.Takes(), operator.Takes()}
		if operator.Op() == mir.OpUnop {
			usual = usual[:1]
		}
		add(mir.Instr{Op: operator.Op(), Operator: operator}, usual...)
	}
	for _, name := range []string{"u8", "i8", "u32", "i64", "u64"} {
		for _, operator := range []mir.Operator{mir.Add, mir.Sub, mir.Mul, mir.Shr} {
			add(mir.Instr{Op: mir.OpChecked, Operator: operator, Name: name}, mir.Ints, mir.Ints)
		}
		for _, operator := range []mir.Operator{mir.Eq, mir.Lt, mir.Ge} {
			add(mir.Instr{Op: mir.OpCheckedCompare, Operator: operator, Name: name}, mir.Ints, mir.Ints)
		}
	}
	for _, name := range []string{mir.StringBox, mir.IntegerBox, mir.BoolBox, mir.NullBox, mir.ConsoleBox, mir.MapBox, "Point", "FileBox", "Unknown"} {
		for _, op := range []mir.Op{mir.OpNewBox, mir.OpTypeCheck, mir.OpTypeCast} {
			add(mir.Instr{Op: op, Name: name}, mir.AnyType)
		}
	}
	for _, name := range []string{"a", "x"} {
		add(mir.Instr{Op: mir.OpFieldGet, Name: name}, mir.References)
		add(mir.Instr{Op: mir.OpFieldSet, Name: name}, mir.References, mir.Ints)
	}
	for _, name := range []string{"SIZES", "WIDE", "ABSENT"} {
		add(mir.Instr{Op: mir.OpStaticLoad, Name: name}, mir.Ints)
	}
	for _, op := range []mir.Op{mir.OpVariantMake, mir.OpVariantTag, mir.OpVariantProject} {
		add(mir.Instr{Op: op, Name: "Option", Const: mir.Const{Text: "Some", Bits: 1}}, mir.AnyType)
	}
	for _, op := range []mir.Op{mir.OpCopy, mir.OpWeakLoad, mir.OpDebug, mir.OpNop, mir.OpUnsupported} {
		add(mir.Instr{Op: op, Name: "nop"}, mir.AnyType)
	}
	add(mir.Instr{Op: mir.OpSelect}, mir.Scalars, mir.AnyType, mir.AnyType)
	add(mir.Instr{Op: mir.OpCallValue}, mir.Strings, mir.AnyType)
	return cases
}

// build appends the instruction, and then returns its operands and its result in an array.
func (c oddCase) build(b *mir.Builder, args []mir.Value) {
	in := b.Effect(c.in.Op, c.in.Name, args...)
	in.Operator, in.Extern, in.Const = c.in.Operator, c.in.Extern, c.in.Const
	if in.Op.Gives() != 0 {
		in.Dst = b.Func.NewValue()
		args = append(slices.Clone(args), in.Dst)
	}
	seen := b.NewBox(mir.ArrayBox)
	for _, v := range args {
		b.Extern("nyash.array.slot_append_hh", seen, v)
	}
	b.Ret(seen)
}

func (c oddCase) draw(r oddValues) []outcome.Value {
	args := []outcome.Value{}
	for _, types := range c.usual {
		if r.IntN(6) == 0 {
			types = mir.AnyType
		} else if types == mir.AnyType && r.IntN(2) == 0 {
			types = mir.Ints
		}
		args = append(args, r.among(types, 0))
	}
	if len(args) > 1 && r.IntN(4) == 0 {
		args[1] = args[0]
	}
	return args
}

var oddDeclarations = mir.Declarations{
	Boxes:  []mir.Box{{Name: "Point", Fields: []mir.Field{{Name: "x", Type: "u8"}}}},
	Tables: []mir.Table{{Name: "SIZES", Element: "u16", Values: []int64{8, 16, 32}}, {Name: "WIDE", Element: "u32"}},
}

// chooser is a module whose entry runs the case that its first argument numbers, on the elements of its second.
func chooser(cases []oddCase) *mir.Module {
	m := &mir.Module{Declarations: oddDeclarations}
	entry := mir.NewFunction("main", 2)
	for number, c := range cases {
		b := mir.NewFunction(fmt.Sprint("case", number), 1)
		var args []mir.Value
		for i := range c.usual {
			args = append(args, b.Method("get", b.Func.Params[0], b.Int(int64(i))))
		}
		c.build(b, args)
		m.Functions = append(m.Functions, b.Func)
		match, next := entry.Func.NewBlock(), entry.Func.NewBlock()
		entry.Branch(entry.Apply(mir.Eq, entry.Func.Params[0], entry.Int(int64(number))), match.Label, next.Label)
		entry.Block = match
		entry.Ret(entry.Call(b.Func.Name, entry.Func.Params[1]))
		entry.Block = next
	}
	entry.Ret(mir.NoValue)
	m.Functions = append(m.Functions, entry.Func)
	return m
}

func arrayOf(items ...outcome.Value) outcome.Value {
	return outcome.Value{Const: mir.Const{Type: mir.TypeArray}, Contents: &outcome.Contents{Items: items}}
}

// TestBuiltinsOnOddOperands compiles each call for operands of any type, and runs it on many.
func TestBuiltinsOnOddOperands(t *testing.T) {
	const drawsPerCase, drawsInC = 12, 1
	t.Setenv("CFLAGS", "-O0")
	r, cases := oddValues{rand.New(rand.NewPCG(1, 2))}, append(builtinCases(), opCases()...)
	var setups []outcome.Setup
	everything := arrayOf()
	for range drawsPerCase {
		for number, c := range cases {
			operands := arrayOf(c.draw(r)...)
			everything.Contents.Items = append(everything.Contents.Items, operands)
			setups = append(setups, outcome.Setup{Args: []outcome.Value{{Const: mir.Int(int64(number))}, operands}, Env: map[string]string{"a": "set"}})
		}
	}
	job := outcome.Job{Module: chooser(cases), Setup: outcome.Setup{Args: []outcome.Value{{Const: mir.Int(0)}, everything}}}
	program, err := engines["wasm quick"].(*wasm.Engine).Compile(job)
	if err != nil {
		t.Fatal(err)
	}
	executable, err := cc.Engine{Options: general}.Compile(t.Context(), t.TempDir()+"/program", job)
	if err != nil {
		t.Fatal(err)
	}
	for i, setup := range setups {
		want, _ := interp.Run(t.Context(), job.Module, interp.Options{Setup: setup})
		runs := []outcome.Outcome{program.Run(t.Context(), setup)}
		if i < drawsInC*len(cases) {
			runs = append(runs, executable.Run(t.Context(), 0, setup).Outcome)
		}
		for engine, got := range runs {
			if !sameRun(&want, &got) {
				in := cases[i%len(cases)].in
				t.Errorf("engine %d, %s %s%s on %s:\n got %s\nwant %s", engine, in.Op, in.Name, in.Operator, setup.Args[1], describe(&got), describe(&want))
			}
		}
	}
}

// TestBuiltinsOnKnownTypes compiles each call for the types of one draw, which the tiers inline and fold.
func TestBuiltinsOnKnownTypes(t *testing.T) {
	r := oddValues{rand.New(rand.NewPCG(3, 4))}
	var jobs []outcome.Job
	for _, c := range slices.Concat(builtinCases(), opCases(), opCases()) {
		b := mir.NewFunction("main", len(c.usual))
		c.build(b, b.Func.Params)
		m := &mir.Module{Functions: []*mir.Function{b.Func}, Declarations: oddDeclarations}
		jobs = append(jobs, outcome.Job{Module: m, Setup: outcome.Setup{Args: c.draw(r)}})
	}
	holdToInterpreter(t, jobs, "wasm", "wasm quick", "wasm frugal")
}

func holdToInterpreter(t *testing.T, jobs []outcome.Job, names ...string) {
	t.Helper()
	want := interp.Engine{}.Run(t.Context(), jobs...)
	for _, name := range names {
		for i, got := range engines[name].Run(t.Context(), jobs...) {
			if !sameRun(&want[i], &got) {
				t.Errorf("%s on %v in\n%.400s\n got %s\nwant %s", name, jobs[i].Args, jobs[i].Module.Text(), describe(&got), describe(&want[i]))
			}
		}
	}
}

func TestEveryOpIsHeldToTheInterpreter(t *testing.T) {
	m := chooser(append(builtinCases(), opCases()...))
	for _, program := range testPrograms(t) {
		m.Functions = append(m.Functions, program.Functions...)
	}
	for op := range mir.NumOps {
		if !m.HasOp(op) {
			t.Errorf("no test has the op %s, which may have no native version", op)
		}
	}
}
