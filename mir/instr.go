package mir

import "slices"

// Instr is one instruction. Dst may be NoValue on calls and OpNewBox.
type Instr struct {
	Op       Op
	Operator Operator
	// Extern marks an OpCall of an extern. Such a name is looked up among the externs first.
	Extern bool
	// ByCallee spells an OpMethod with a Method callee, as the unified dialect does. It means the same.
	ByCallee bool
	Dst      Value
	Args     []Value
	Labels   []Label
	Name     string
	Const    Const

	origin *origin
}

// Reads returns the values that the instruction reads when it runs.
func (in *Instr) Reads() []Value {
	if in.Op == OpNop || in.Op == OpUnsupported {
		return nil
	}
	return in.Args
}

// Clone returns a copy with its own Args and Labels.
func (in *Instr) Clone() *Instr {
	clone := *in
	clone.Args, clone.Labels = slices.Clone(in.Args), slices.Clone(in.Labels)
	return &clone
}

// Incoming returns the input of a phi for the block pred, or NoValue.
func (in *Instr) Incoming(pred Label) Value {
	i := slices.Index(in.Labels, pred)
	if i >= 0 {
		return in.Args[i]
	}
	return NoValue
}

// Variant is one of the cases of an enum.
type Variant struct {
	Name string
	Tag  int64
}

// Variant returns the variant that an OpVariantMake or OpVariantProject names.
func (in *Instr) Variant() Variant { return Variant{in.Const.Text, in.Const.Bits} }

// SetVariant keeps the variant in Const, so that code which copies or compares instructions takes it along.
func (in *Instr) SetVariant(v Variant) { in.Const = Const{Text: v.Name, Bits: v.Tag} }

// A value of an enum is a box with these two fields, as in Hakorune's VM.
const (
	VariantTagField     = "__variant_tag"
	VariantPayloadField = "__variant_payload"
)

// VariantBox is the name of the boxes that are the values of an enum.
func VariantBox(enum string) string { return "__NyVariant_" + enum }

// RefusesNull reports whether an OpVariantMake traps on a null payload, as Option's Some does.
func (in *Instr) RefusesNull() bool { return in.Name == "Option" && in.Variant().Name == "Some" }
