package native

import (
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/outcome"
)

// signature is what code assumes of its arguments: which types can be where.
type signature struct {
	params   int
	kinds    map[argumentKind]bool
	boxNames []string
}

// argumentKind is a type in a place: the arguments, by position; a collection; or a box's field.
type argumentKind struct {
	owner      mir.Type // TypeNull for the arguments themselves
	position   int
	box, field string
	typ        mir.Type
	name       string // of a box
}

// signatureOf has the same view of the arguments as typeflow: nil stands for any command line.
func signatureOf(args []outcome.Value, params int) signature {
	if args == nil {
		args = outcome.CommandLine("")
	}
	s := signature{params: params, kinds: map[argumentKind]bool{}}
	objects, _ := s.objects(args)
	names := map[string]bool{}
	for kind := range kindsIn(objects) {
		s.kinds[kind] = true
		if kind.typ == mir.TypeBox {
			names[kind.name] = true
		}
	}
	s.boxNames = slices.Sorted(maps.Keys(names))
	return s
}

// objects returns an array of the entry's arguments, an empty map for the environment, and then
// each object that the arguments lead to; and the position of each of those.
func (s signature) objects(args []outcome.Value) ([]outcome.Value, map[*outcome.Contents]int) {
	passed := make([]outcome.Value, s.params)
	copy(passed, args)
	objects := []outcome.Value{
		{Const: mir.Const{Type: mir.TypeArray}, Contents: &outcome.Contents{Items: passed}},
		{Const: mir.Const{Type: mir.TypeMap}, Contents: &outcome.Contents{}},
	}
	numbers := map[*outcome.Contents]int{}
	for next := 0; next < len(objects); next++ {
		for _, item := range objects[next].Contents.Items {
			if item.Contents != nil && numbers[item.Contents] == 0 {
				numbers[item.Contents] = len(objects)
				objects = append(objects, item)
			}
		}
	}
	return objects, numbers
}

func kindsIn(objects []outcome.Value) iter.Seq[argumentKind] {
	return func(yield func(argumentKind) bool) {
		for number, owner := range objects {
			for i, item := range owner.Contents.Items {
				kind := argumentKind{owner: owner.Type, typ: item.Type}
				if number == 0 {
					kind.owner, kind.position = mir.TypeNull, i
				}
				if owner.Type == mir.TypeBox {
					kind.box, kind.field = owner.Text, owner.Contents.Keys[i]
				}
				if item.Type == mir.TypeBox {
					kind.name = item.Text
				}
				if !yield(kind) {
					return
				}
			}
		}
	}
}

// Input encodes a run's arguments and environment for hostInput. If it cannot, it returns nil and how the run ends.
func (p *Program) Input(setup outcome.Setup) ([]byte, outcome.Outcome) {
	objects, numbers := p.objects(setup.Arguments())
	for kind := range kindsIn(objects) {
		if !p.kinds[kind] {
			return nil, outcome.Outcome{End: outcome.Unavailable, Detail: "the arguments have other types than those that the program was compiled for"}
		}
	}
	environment := objects[1].Contents
	for name, text := range setup.Env {
		environment.Keys = append(environment.Keys, name)
		environment.Items = append(environment.Items, outcome.Value{Const: mir.String(text)})
	}
	input := appendWord(nil, int64(len(objects)))
	for _, object := range objects {
		input = appendWord(input, int64(object.Type))
		if object.Type == mir.TypeBox {
			shape, _ := slices.BinarySearch(p.boxNames, object.Text)
			input = appendWord(input, int64(shape))
		}
	}
	for _, object := range objects {
		input = appendWord(input, int64(len(object.Contents.Items)))
		for i, item := range object.Contents.Items {
			if item.Type == mir.TypeWeak || item.Contents == nil && !item.Type.Set().Within(mir.Scalars) {
				return nil, outcome.Outcome{End: outcome.Unsupported, Detail: fmt.Sprintf("an argument that is a %s without contents", item.Type)}
			}
			if object.Type != mir.TypeArray {
				input = appendValue(input, outcome.Value{Const: mir.String(object.Contents.Keys[i])}, numbers)
			}
			input = appendValue(input, item, numbers)
		}
	}
	return input, outcome.Outcome{}
}

func appendWord(input []byte, word int64) []byte {
	return binary.LittleEndian.AppendUint64(input, uint64(word))
}

func appendValue(input []byte, v outcome.Value, numbers map[*outcome.Contents]int) []byte {
	input = appendWord(input, int64(v.Type))
	switch {
	case v.Contents != nil:
		return appendWord(input, int64(numbers[v.Contents]))
	case v.Type == mir.TypeString:
		return append(appendWord(input, int64(len(v.Text))), v.Text...)
	}
	return appendWord(input, v.Bits)
}

// readInput builds what gives the entry its arguments, and the run its environment.
func (l *lowerer) readInput(entry *typeflow.Function, inputBytes *lir.Expr) []operand {
	if len(entry.Func.Params) == 0 && !l.usesEnvironment {
		return nil
	}
	var shapes []int64
	for _, name := range l.inputs.boxNames {
		shapes = append(shapes, l.shape(name, l.analysis.Inputs).offset)
	}
	l.runtime("ReadInput", inputBytes, &lir.Expr{Op: lir.OpData, K: l.Data.words(shapes...)})
	args := make([]operand, len(entry.Func.Params))
	for i, param := range entry.Func.Params {
		args[i] = null
		if entry.Types(param) != mir.Nulls {
			args[i] = pair(l.Call(runtimeFunc("Argument"), lir.Const(int64(i))))
		}
	}
	return args
}
