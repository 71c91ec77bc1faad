package native

import (
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/internal/ssa"
	"github.com/prepcheck/prepcheck/internal/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// dispatcherPrefix starts the names of dispatchers. It is not UTF-8, so no module uses it.
const dispatcherPrefix = "\xffcall/"

func isDispatcher(f *mir.Function) bool { return strings.HasPrefix(f.Name, dispatcherPrefix) }

// withNamedCalls returns m, or a copy in which every call of a value has become a
// call by name: of the function itself if the value is constant, or of a dispatcher.
func withNamedCalls(m *mir.Module) *mir.Module {
	if !callsValues(m) {
		return m
	}
	clone := m.Clone()
	made := map[string]bool{}
	for _, f := range clone.Functions {
		info := ssa.Analyze(f)
		for _, in := range info.Reached() {
			if in.Op != mir.OpCallValue {
				continue
			}
			if name, ok := info.Const(in.Args[0]); ok && name.Type == mir.TypeString {
				in.Op, in.Name, in.Args = mir.OpCall, name.Text, in.Args[1:]
				continue
			}
			in.Op, in.Name = mir.OpCall, dispatcherPrefix+strconv.Itoa(len(in.Args))
			if !made[in.Name] {
				made[in.Name], clone.Functions = true, append(clone.Functions, dispatcher(m, in.Name, len(in.Args)))
			}
		}
	}
	return clone
}

func callsValues(m *mir.Module) bool {
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			if in.Op == mir.OpCallValue {
				return true
			}
		}
	}
	return false
}

// dispatcher builds a function that compares its first parameter with every name that can be called.
func dispatcher(m *mir.Module, name string, params int) *mir.Function {
	b := mir.NewFunction(name, params)
	wanted := b.Define(mir.OpTypeCast, mir.StringBox, b.Func.Params[0]).Dst
	try := func(callee string) {
		match, next := b.Func.NewBlock(), b.Func.NewBlock()
		b.Branch(b.Apply(mir.Eq, wanted, b.Const(mir.String(callee))), match.Label, next.Label)
		b.Block = match
		b.Ret(b.Call(callee, b.Func.Params[1:]...))
		b.Block = next
	}
	for _, callee := range mir.Prints {
		try(callee)
	}
	for _, f := range m.Functions {
		try(f.Name)
	}
	for _, helper := range mir.Helpers {
		try(helper.Name)
	}
	b.Effect(mir.OpUnsupported, "a call of an unknown name")
	b.Ret(mir.NoValue)
	return b.Func
}

// withSharedDispatch returns m, or a copy in which the calls of a method that many boxes have go through
// one dispatcher. Else each call would have a case for each of those boxes.
func withSharedDispatch(m *mir.Module) *mir.Module {
	versions, most := map[mir.Signature]int{}, 0
	for _, f := range m.Functions {
		for _, signature := range mir.AsMethod(f.Name) {
			versions[signature]++
			most = max(most, versions[signature])
		}
	}
	few := typeflow.MostVersions
	if most > 2 && IsHuge(m) { // which is compiled for size, not for speed
		few = 2
	}
	if most <= few {
		return m
	}
	type call struct {
		mir.Signature
		mayRepeat bool
	}
	clone, names := m.Clone(), map[call]string{}
	for _, f := range clone.Functions {
		for _, in := range f.Instrs() {
			if in.Op != mir.OpMethod || versions[in.Signature()] <= few {
				continue
			}
			key := call{in.Signature(), in.ByCallee}
			if names[key] == "" {
				names[key] = dispatcherPrefix + "method" + strconv.Itoa(len(names))
				b := mir.NewFunction(names[key], len(in.Args))
				passed := b.Define(mir.OpMethod, in.Name, b.Func.Params...)
				passed.ByCallee = in.ByCallee
				b.Ret(passed.Dst)
				clone.Functions = append(clone.Functions, b.Func)
			}
			*in = mir.Instr{Op: mir.OpCall, Dst: in.Dst, Name: names[key], Args: in.Args}
		}
	}
	return clone
}
