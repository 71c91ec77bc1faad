package mutants

import (
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

const builtins = "built-ins"

// builtinBugs get a fact about a rarer method, extern or instruction wrong.
var builtinBugs = []Mutant{
	{Name: "get-across-sort", Area: builtins, About: "a get is reused across a sort", Rewrite: getAcross("sort")},
	{Name: "get-across-insert", Area: builtins, About: "a get is reused across an insert", Rewrite: getAcross("insert")},
	{Name: "env-across-set", Area: builtins, About: "an env.get is reused across an env.set",
		Rewrite: reuseReads(readsEnvironment, func(*ssa.Info, *mir.Instr, *mir.Instr) bool { return false })},
	{Name: "dead-checked", Area: builtins, About: "unused checked arithmetic is deleted, though it can trap", Needs: gen.Checked,
		Rewrite: deleteUnused(func(in *mir.Instr) bool { return in.Op == mir.OpChecked })},
	{Name: "tables-alike", Area: builtins, About: "every load reads the first static table", Rewrite: readFirstTable},
	{Name: "substring-unclamped", Area: builtins, About: "a substring's length is its end less its start", Rewrite: eachInstr(subtractBounds)},
	{Name: "exact-names", Area: builtins, About: "a static function is dead unless something spells its whole name", Needs: gen.Names, Rewrite: emptyUnnamed},
}

func getAcross(method string) func(*mir.Module) {
	return reuseReads(isGet, func(_ *ssa.Info, _, in *mir.Instr) bool { return in.Name != method })
}

func readsEnvironment(in *mir.Instr) bool {
	return in.Op == mir.OpCall && mir.ExternNamed(in.Name) == mir.ExternNamed("env.get")
}

func readFirstTable(m *mir.Module) {
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			if in.Op == mir.OpStaticLoad && len(m.Tables) > 0 {
				in.Name = m.Tables[0].Name
			}
		}
	}
}

func subtractBounds(info *ssa.Info, _ *mir.Builder, in *mir.Instr) {
	if !isLength(in) || in.Dst == mir.NoValue {
		return
	}
	cut := info.Defs[in.Args[0]].Instr
	if cut != nil && isMethod(cut, "substring", 2) {
		*in = mir.Instr{Op: mir.OpBinop, Operator: mir.Sub, Dst: in.Dst, Args: []mir.Value{cut.Args[2], cut.Args[1]}}
	}
}

// emptyUnnamed leaves a stub for each such function, so that the run goes on and shows the difference.
func emptyUnnamed(m *mir.Module) {
	spelt := map[string]bool{}
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			spelt[in.Name], spelt[in.Const.Text] = true, true
		}
	}
	for i, f := range m.Functions {
		_, isMethod := f.Overridable()
		if !spelt[f.Name] && !isMethod && f != m.Main() {
			stub := mir.NewFunction(f.Name, len(f.Params))
			stub.Ret(mir.NoValue)
			m.Functions[i] = stub.Func
		}
	}
}
