package trial

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Caller returns a whole program that makes the input's call, and the input to run that on. Its
// entry, which has the name of the module's, returns the result together with the arguments.
func Caller(m *mir.Module, entry string, call outcome.Input) (*mir.Module, outcome.Input) {
	program, callee := m.Clone(), call.Entry
	if callee == entry {
		callee += " itself"
		program.Function(entry).Name = callee
	}
	program.Functions = slices.DeleteFunc(program.Functions, func(f *mir.Function) bool { return f.Name == entry })
	b := &builder{Builder: mir.NewFunction(entry, 0), built: map[*outcome.Contents]mir.Value{}}
	args := make([]mir.Value, len(call.Args))
	for i, arg := range call.Args {
		args[i] = b.build(arg)
	}
	result := b.Call(callee, args...)
	if slices.ContainsFunc(call.Args, func(v outcome.Value) bool { return v.Contents != nil }) {
		all := b.NewBox(mir.ArrayBox)
		for _, v := range append(args, result) {
			b.Effect(mir.OpMethod, "push", all, v)
		}
		result = all
	}
	b.Ret(result)
	program.Functions = append(program.Functions, b.Func)
	return program, outcome.Input{Env: call.Env, Answers: append(b.answers, call.Answers...)}
}

// builder writes the code that makes a value.
type builder struct {
	*mir.Builder
	built   map[*outcome.Contents]mir.Value
	answers []outcome.Value
}

func (b *builder) build(v outcome.Value) mir.Value {
	isFinite := v.Type != mir.TypeFloat || !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	switch {
	case b.built[v.Contents] != mir.NoValue:
		return b.built[v.Contents]
	case v.IsMadeUp() || !isFinite || !utf8.ValidString(v.Text): // no constant or newbox gives these, so an event does
		b.answers = append(b.answers, v)
		return b.Extern("made_up")
	case v.Contents == nil:
		return b.Const(v.Const)
	}
	object := b.NewBox(cmp.Or(map[mir.Type]string{mir.TypeArray: mir.ArrayBox, mir.TypeMap: mir.MapBox}[v.Type], v.Text))
	b.built[v.Contents] = object
	for i, item := range v.Contents.Items {
		switch part := b.build(item); v.Type {
		case mir.TypeArray:
			b.Effect(mir.OpMethod, "push", object, part)
		case mir.TypeMap:
			b.Effect(mir.OpMethod, "set", object, b.Const(mir.String(v.Contents.Keys[i])), part)
		default:
			b.Effect(mir.OpFieldSet, v.Contents.Keys[i], object, part)
		}
	}
	return object
}
