package tree

import "github.com/prepcheck/prepcheck/mir"

// The classes of boxes. They have the same fields, and may differ in their methods.
const (
	baseClass  = "Pair"
	otherClass = "Other"
)

// field is one of a box's.
type field struct {
	name  string
	holds Type
}

// fields are in the order of a new box's Kids. Only those that a program names are set and shown.
var fields = []field{{"x", Int}, {"y", Int}, {"next", Box}, {"items", Array}}

var collectionNames = [numTypes]string{Array: "ArrayBox", Shelf: "ArrayBox", Map: "MapBox"}

func (l *lowering) collection(n *Node) mir.Value {
	contents := l.operands(n.Kids)
	made := l.NewBox(collectionNames[n.Type])
	l.note(n)
	for i, v := range contents {
		switch {
		case n.Type != Map:
			l.Effect(mir.OpMethod, "push", made, v)
		case i%2 == 1:
			l.Effect(mir.OpMethod, "set", made, contents[i-1], v)
		}
		l.note(n)
	}
	return made
}

// Contents returns a new box's value for each field, or nil where it gets none.
func (l *layout) Contents(box *Node) []*Node {
	contents := make([]*Node, len(fields))
	for i, kid := range box.Kids[:min(len(box.Kids), len(fields))] {
		if l.namedFields[fields[i].name] && !kid.isNull() {
			contents[i] = kid
		}
	}
	return contents
}

func (l *lowering) box(n *Node) mir.Value {
	values := make([]mir.Value, len(fields))
	for i, content := range l.Contents(n) {
		if content != nil {
			values[i] = l.value(content)
		}
	}
	made := l.NewBox(n.Class())
	l.note(n)
	for i, v := range values {
		if v != mir.NoValue {
			l.Effect(mir.OpFieldSet, fields[i].name, made, v)
			l.note(n)
		}
	}
	return made
}

func (n *Node) isNull() bool { return n.Kind == Literal && n.Const == mir.Const{} }

// Class is that of a new box.
func (n *Node) Class() string {
	if n.Name == "" {
		return baseClass
	}
	return n.Name
}

// ShownValues lists what a function prints at its end: the variables that may have changed.
func (l *layout) ShownValues(f *Function) (values []*Node) {
	assigned, mentioned := f.assigned(f.Body), f.Mentioned()
	for ref, v := range f.Variables {
		isResult := f.Result.Kind == Read && f.Result.Ref == ref && !v.Type.isReference()
		mayChange := assigned[ref] || v.Type.isReference() && v.Init != nil
		if !v.Shown || !mayChange || isResult || !mentioned[ref] {
			continue
		}
		switch value := (&Node{Kind: Read, Type: v.Type, Ref: ref}); v.Type {
		case Map:
			values = append(values, method(Array, "values", value))
		case Box:
			values = append(values, l.shownFields(value)...)
		default:
			values = append(values, value)
		}
	}
	return values
}

// shownFields follows the links of a variable's box, and no further.
func (l *layout) shownFields(box *Node) (values []*Node) {
	for _, f := range fields {
		load := &Node{Kind: GetField, Type: f.holds, Name: f.name, Kids: []*Node{box}}
		switch {
		case f.holds == Int && !l.storedFields[f.name]:
		case f.holds != Int && (!l.namedFields[f.name] || box.Kind != Read):
		case f.holds == Box:
			values = append(values, l.shownFields(load)...)
		default:
			values = append(values, load)
		}
	}
	return values
}
