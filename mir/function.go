package mir

import (
	"iter"
	"slices"
)

// Value names an SSA value of one function. It is a dense index, below
// [Function.NumValues]; [Function.ValueID] gives the id that files show.
type Value int32

// NoValue is the Dst of an instruction that defines nothing.
const NoValue Value = 0

// Label names a block of one function. It is a dense index, below
// [Function.NumLabels], and not the block's position in Blocks.
type Label int32

// Block is a run of instructions that ends in a terminator.
type Block struct {
	Label  Label
	Instrs []*Instr

	hints members
}

// Terminator returns the block's last instruction if it is a terminator, or nil.
func (b *Block) Terminator() *Instr {
	n := len(b.Instrs)
	if n > 0 && b.Instrs[n-1].Op.IsTerminator() {
		return b.Instrs[n-1]
	}
	return nil
}

// Function is a list of blocks, of which the first is the entry.
type Function struct {
	Name   string
	Params []Value
	Blocks []*Block
	// FromSource says that the function was lowered from Hakorune source. Its instructions
	// then have a Source, and ParamNames holds the names of its parameters.
	FromSource bool
	ParamNames []string

	values    idTable // indexed by Value-1
	labels    idTable
	hints     members
	boolHints map[int64]bool // ids that metadata.value_types calls "i1"
	hasRoutes bool           // the hints name checked instructions
	edited    bool
}

// idTable holds the id behind each dense index.
type idTable struct {
	ids  []int64
	next int64 // above every id
}

func (t *idTable) add(id int64) int {
	t.ids = append(t.ids, id)
	t.next = max(t.next, id+1)
	return len(t.ids) - 1
}

func (t *idTable) set(index int, id int64) {
	t.ids[index] = id
	t.next = max(t.next, id+1)
}

// NumValues is the length of a slice that can be indexed by any Value of f.
func (f *Function) NumValues() int { return len(f.values.ids) + 1 }

// NumLabels is the length of a slice that can be indexed by any Label of f.
func (f *Function) NumLabels() int { return len(f.labels.ids) }

// NewValue returns a value with an id that f has not used.
func (f *Function) NewValue() Value { return Value(f.values.add(f.values.next) + 1) }

// NewBlock appends an empty block with an id that f has not used.
func (f *Function) NewBlock() *Block {
	block := &Block{Label: Label(f.labels.add(f.labels.next))}
	f.Blocks = append(f.Blocks, block)
	return block
}

// ValueID is the id that files show for v.
func (f *Function) ValueID(v Value) int64 { return f.values.ids[v-1] }

// BlockID is the id that files show for l.
func (f *Function) BlockID(l Label) int64 { return f.labels.ids[l] }

// SetValueID changes the id of v. The caller keeps the ids in use distinct.
func (f *Function) SetValueID(v Value, id int64) { f.values.set(int(v-1), id) }

// SetBlockID changes the id of l. The caller keeps the ids in use distinct.
func (f *Function) SetBlockID(l Label, id int64) { f.labels.set(int(l), id) }

// ValueByID returns the value with that id, or NoValue. It scans.
func (f *Function) ValueByID(id int64) Value { return Value(slices.Index(f.values.ids, id) + 1) }

// MarkEdited records that f no longer matches the hints that were read with
// it, so that writing the module leaves out those that may have become untrue.
func (f *Function) MarkEdited() { f.edited = true }

// Size is the number of instructions in f.
func (f *Function) Size() int {
	size := 0
	for _, block := range f.Blocks {
		size += len(block.Instrs)
	}
	return size
}

// Instrs yields every instruction with its block, reachable or not.
func (f *Function) Instrs() iter.Seq2[*Block, *Instr] {
	return func(yield func(*Block, *Instr) bool) {
		for _, block := range f.Blocks {
			for _, in := range block.Instrs {
				if !yield(block, in) {
					return
				}
			}
		}
	}
}

// Clone returns a copy of f that shares nothing changeable with it.
func (f *Function) Clone() *Function {
	clone := *f
	clone.Params = slices.Clone(f.Params)
	clone.values.ids = append(make([]int64, 0, len(f.values.ids)*5/4), f.values.ids...) // a clone is made to be added to
	clone.labels.ids = slices.Clone(f.labels.ids)

	size, numArgs, numLabels := 0, 0, 0
	for _, in := range f.Instrs() {
		size++
		numArgs += len(in.Args)
		numLabels += len(in.Labels)
	}
	blocks, instrs, pointers := make([]Block, len(f.Blocks)), make([]Instr, size), make([]*Instr, size)
	args, labels := slab[Value]{free: make([]Value, numArgs)}, slab[Label]{free: make([]Label, numLabels)}
	clone.Blocks = make([]*Block, len(f.Blocks))
	for b, block := range f.Blocks {
		n := len(block.Instrs)
		for i, in := range block.Instrs {
			instrs[i] = *in
			instrs[i].Args, instrs[i].Labels = args.copyOf(in.Args), labels.copyOf(in.Labels)
			pointers[i] = &instrs[i]
		}
		blocks[b] = Block{Label: block.Label, Instrs: pointers[:n:n], hints: block.hints}
		clone.Blocks[b] = &blocks[b]
		instrs, pointers = instrs[n:], pointers[n:]
	}
	return &clone
}

// slab hands out small slices from one allocation. Each is capped, so
// appending to one never touches its neighbour.
type slab[T any] struct {
	free  []T
	taken int
}

func (s *slab[T]) take(n int) []T {
	s.taken += n
	if len(s.free) < n {
		s.free = make([]T, max(n, min(s.taken+3, 32))) // most functions are tiny
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) copyOf(items []T) []T {
	if len(items) == 0 {
		return nil
	}
	taken := s.take(len(items))
	copy(taken, items)
	return taken
}
