package changes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Entry is a place in a static table.
type Entry struct {
	Table string
	Index int
}

func (e Entry) String() string { return fmt.Sprintf("entry %d of the table %s", e.Index, e.Table) }

// differingEntries lists the first few places at which two tables differ, or which only one has.
func differingEntries(before, after *mir.Table) []Entry {
	const mostEntries = 8
	if before == nil || after == nil {
		return nil
	}
	var entries []Entry
	shared := min(len(before.Values), len(after.Values))
	for i := 0; i < max(len(before.Values), len(after.Values)) && len(entries) < mostEntries; i++ {
		if i >= shared || before.Values[i] != after.Values[i] {
			entries = append(entries, Entry{before.Name, i})
		}
	}
	return entries
}

func changedEntries(f *mir.Function, scopes [2]*scope) []Entry {
	var entries []Entry
	seen := map[string]bool{}
	for _, in := range f.Instrs() {
		if in.Op == mir.OpStaticLoad && !seen[in.Name] {
			seen[in.Name] = true
			entries = append(entries, differingEntries(scopes[Before].symbols.Table(in.Name), scopes[After].symbols.Table(in.Name))...)
		}
	}
	return entries
}

// Declared names the declarations that mean something else to code outside the module: the ranges of fields, and tables.
func Declared(before, after *mir.Module) []string {
	if before.Equal(after.Declarations) {
		return nil
	}
	was, is := mir.NewSymbols(before), mir.NewSymbols(after)
	var changed []string
	for _, box := range slices.Concat(before.Boxes, after.Boxes) {
		for _, field := range box.Fields {
			oldRange, wasChecked := was.FieldRange(box.Name, field.Name)
			newRange, isChecked := is.FieldRange(box.Name, field.Name)
			if oldRange != newRange || wasChecked != isChecked {
				changed = append(changed, fmt.Sprintf("the type of the field %s.%s", box.Name, field.Name))
			}
		}
	}
	for _, table := range before.Tables {
		for _, entry := range differingEntries(was.Table(table.Name), is.Table(table.Name)) {
			changed = append(changed, entry.String())
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// PlainName is a function's name without its arity.
func PlainName(function string) string {
	plain, _, _ := strings.Cut(function, "/")
	return plain
}

// ComputesCallee reports whether a function calls a name that is no constant.
func ComputesCallee(m *mir.Module, f *mir.Function) bool {
	var r *reduced
	for _, in := range f.Instrs() {
		if in.Op != mir.OpCallValue {
			continue
		}
		if r == nil {
			r = reduce(f, newScope(m, newNames()))
		}
		_, known := r.constants[r.resolve(in.Args[0])]
		if !known {
			return true
		}
	}
	return false
}

// Callbacks returns the functions whose names the module uses as data, if it also calls something unknown, which may be given them.
func Callbacks(m *mir.Module) []*mir.Function {
	symbols, texts, callsOut := mir.NewSymbols(m), map[string]bool{}, false
	for _, f := range m.Functions {
		isRead := make([]bool, f.NumValues())
		for _, in := range f.Instrs() {
			for position, arg := range in.Reads() {
				isRead[arg] = isRead[arg] || in.Op != mir.OpCallValue || position > 0
			}
			callsOut = callsOut || isUnknown(symbols, in)
		}
		for _, in := range f.Instrs() {
			if in.Op == mir.OpConst && in.Const.Type == mir.TypeString && isRead[in.Dst] {
				texts[PlainName(in.Const.Text)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *mir.Function) bool { return !callsOut || !texts[PlainName(f.Name)] })
}

func isUnknown(symbols *mir.Symbols, in *mir.Instr) bool {
	if in.Op == mir.OpNewBox {
		_, supported := symbols.Makes(in.Name)
		return !supported
	}
	return in.Op == mir.OpCall && symbols.Callee(in).Function == nil && symbols.Callee(in).Extern == nil
}
