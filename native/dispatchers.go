package native

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// The rewrites in this file append functions, and change instructions in place. So
// each instruction keeps its position, by which a trace finds it in the job's own module.

// dispatcherPrefix starts the names of dispatchers. It is not UTF-8, so no module uses it.
const dispatcherPrefix = "\xffcall/"

func isDispatcher(f *mir.Function) bool { return strings.HasPrefix(f.Name, dispatcherPrefix) }

// dispatchers adds functions to a module, one for each key.
type dispatchers struct {
	*mir.Module
	names map[string]string
}

// reroute makes in a call of the dispatcher with that key, which build builds when it is first needed.
func (d dispatchers) reroute(in *mir.Instr, key string, build func(*mir.Builder)) {
	key += "/" + strconv.Itoa(len(in.Args))
	if d.names[key] == "" {
		b := mir.NewFunction(dispatcherPrefix+strconv.Itoa(len(d.Functions)), len(in.Args))
		build(b)
		d.names[key] = b.Func.Name
		d.Functions = append(d.Functions, b.Func)
	}
	*in = mir.Instr{Op: mir.OpCall, Dst: in.Dst, Name: d.names[key], Args: in.Args}
}

// withNamedCalls returns m, or a copy in which every call of a value has become a
// call by name: of the function itself if the value is constant, or of a dispatcher.
func withNamedCalls(m *mir.Module) *mir.Module {
	if !m.HasOp(mir.OpCallValue) {
		return m
	}
	d := dispatchers{m.Clone(), map[string]string{}}
	for _, f := range d.Functions {
		info := ssa.Analyze(f)
		for _, in := range info.Reached() {
			if in.Op != mir.OpCallValue {
				continue
			}
			names := possibleNames(info, in.Args[0])
			switch len(names) {
			case 0:
				d.reroute(in, "", func(b *mir.Builder) { callAnyName(b, m) })
			case 1:
				*in = mir.Instr{Op: mir.OpCall, Dst: in.Dst, Name: names[0], Args: in.Args[1:]}
			default:
				d.reroute(in, fmt.Sprintf("%q", names), func(b *mir.Builder) { callOneOf(b, names) })
			}
		}
	}
	return d.Module
}

// possibleNames lists the constant strings that v is chosen from, or nothing if it may be anything else.
func possibleNames(info *ssa.Info, v mir.Value) []string {
	const mostSources = 16
	var names []string
	sources := []*mir.Instr{info.Source(v)}
	for next := 0; next < len(sources); next++ {
		in := sources[next]
		choices := in.Args
		switch {
		case in.Op == mir.OpConst && in.Const.Type == mir.TypeString:
			names, choices = append(names, in.Const.Text), nil
		case in.Op == mir.OpSelect:
			choices = in.Args[1:]
		case in.Op != mir.OpPhi || len(sources)+len(choices) > mostSources:
			return nil
		}
		for _, choice := range choices {
			if !slices.Contains(sources, info.Source(choice)) {
				sources = append(sources, info.Source(choice))
			}
		}
		if len(sources) > mostSources {
			return nil
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// callIfNamed builds a call of callee, and a return, for when wanted is one of the spellings.
func callIfNamed(b *mir.Builder, wanted mir.Value, spellings []string, callee string, args []mir.Value) *mir.Instr {
	match := b.Func.NewBlock()
	for _, spelling := range spellings {
		next := b.Func.NewBlock()
		b.Branch(b.Apply(mir.Eq, wanted, b.Const(mir.String(spelling))), match.Label, next.Label)
		b.Block = next
	}
	rest := b.Block
	b.Block = match
	call := b.Define(mir.OpCall, callee, args...)
	b.Ret(call.Dst)
	b.Block = rest
	return call
}

func callOneOf(b *mir.Builder, names []string) {
	wanted, args := b.Func.Params[0], b.Func.Params[1:]
	for _, name := range names[1:] {
		callIfNamed(b, wanted, []string{name}, name, args)
	}
	b.Ret(b.Call(names[0], args...))
}

// callAnyName compares the first parameter with every name that can be called.
func callAnyName(b *mir.Builder, m *mir.Module) {
	symbols, args := mir.NewSymbols(m), b.Func.Params[1:]
	wanted := b.Define(mir.OpTypeCast, mir.StringBox, b.Func.Params[0]).Dst
	for _, f := range m.Functions {
		spellings := slices.DeleteFunc(spellingsOf(f.Name, len(args)), func(name string) bool { return symbols.Global(name, len(args)).Function != f })
		if len(spellings) > 0 {
			callIfNamed(b, wanted, spellings, spellings[0], argumentsFor(f, args))
		}
	}
	slash := b.Const(mir.String("/"))
	arityAt := b.Method("indexOf", b.Apply(mir.Add, wanted, slash), slash)
	withoutArity := b.Method("substring", wanted, b.Int(0), arityAt)
	for _, row := range mir.Externs {
		callIfNamed(b, withoutArity, row.Names, row.Name(), args[:min(len(args), max(len(row.Params), 1))]).Extern = true
	}
	b.Effect(ssa.OpUnknownName, "", wanted)
	b.Ret(mir.NoValue)
}

// spellingsOf lists the names that may stand for a function in a call with that many arguments.
func spellingsOf(function string, argc int) []string {
	spellings := slices.Compact([]string{function, strings.TrimSuffix(function, "/"+strconv.Itoa(argc))})
	for _, spelling := range spellings {
		method, inMain := strings.CutPrefix(spelling, "Main.")
		if inMain {
			spellings = append(spellings, "main."+method)
		}
	}
	return spellings
}

// argumentsFor leaves out the arguments that f ignores, unless another function can take the call over.
func argumentsFor(f *mir.Function, args []mir.Value) []mir.Value {
	_, overridable := f.Overridable()
	if overridable {
		return args
	}
	return args[:min(len(args), len(f.Params))]
}

// withSharedDispatch returns m, or a copy in which the calls of a method that many boxes have go through
// one dispatcher. Else each call would have a case for each of those boxes.
func withSharedDispatch(m *mir.Module) *mir.Module {
	if len(m.Functions) <= 2 {
		return m
	}
	symbols, versions, most := mir.NewSymbols(m), map[mir.Signature]int{}, 0
	for _, f := range m.Functions {
		for _, served := range symbols.Serves(f) {
			versions[served.Signature]++
			most = max(most, versions[served.Signature])
		}
	}
	few := typeflow.MostVersions
	if most > 2 && isHugeModule(m) { // which is compiled for size, not for speed
		few = 2
	}
	if most <= few {
		return m
	}
	d := dispatchers{m.Clone(), map[string]string{}}
	for _, f := range d.Functions {
		for _, in := range f.Instrs() {
			method, dispatches := dispatchedMethod(symbols, in)
			if dispatches && versions[method] > few {
				d.reroute(in, in.Op.String()+" "+in.Name, func(b *mir.Builder) { b.Ret(b.Define(in.Op, in.Name, b.Func.Params...).Dst) })
			}
		}
	}
	return d.Module
}

// dispatchedMethod returns the method whose versions a call chooses among, if there is one.
func dispatchedMethod(symbols *mir.Symbols, in *mir.Instr) (mir.Signature, bool) {
	if in.Op == mir.OpMethod {
		return in.Signature(), true
	}
	if in.Op != mir.OpCall || symbols.Callee(in).Function == nil {
		return mir.Signature{}, false
	}
	return symbols.Callee(in).Function.Overridable()
}
