package leaks

import (
	"time"

	"govm/tools/finding"
	"govm/tools/objects"
	"govm/tools/page"
)

// Report is the result of an analysis. Its JSON names are documented.
type Report struct {
	Source string    `json:"source"`
	Time   time.Time `json:"time"`
	// Incomplete says why a part of the dump is missing.
	Incomplete *string `json:"incomplete"`
	// Objects and Bytes count what is strongly reachable.
	Objects            uint64 `json:"objects"`
	Bytes              uint64 `json:"bytes"`
	UnreachableObjects uint64 `json:"unreachable_objects"`
	UnreachableBytes   uint64 `json:"unreachable_bytes"`
	// DuplicateBytes is what all surplus copies of strings take.
	DuplicateBytes uint64 `json:"duplicate_bytes"`
	// DirectBytes and ZlibBytes are outside the heap. The second is an estimate.
	DirectBytes uint64 `json:"direct_bytes"`
	ZlibBytes   uint64 `json:"zlib_bytes"`

	// Findings are the likely leaks, the likeliest first. Large are the other holdings.
	Findings   []Suspect   `json:"findings"`
	Large      []Suspect   `json:"large"`
	Dominators []Dominator `json:"dominators"`
	Classes    []Share     `json:"classes"`
	Duplicates []Duplicate `json:"duplicate_strings"`

	// unlisted is the size below which a holding is not in the report.
	unlisted uint64
	tree     []page.Branch
}

// The kinds of suspects.
const (
	kindStatic      = "static_field"
	kindField       = "field"
	kindThreadLocal = "thread_local"
	kindRoot        = "root"
	kindLoader      = "class_loader"
	kindDirect      = "direct_buffers"
	kindMapped      = "mapped_buffers"
	kindZlib        = "zlib_streams"
)

// Suspect is a holding: the memory that one field or root keeps.
type Suspect struct {
	finding.Finding
	// Holder is the field or root that keeps the objects alive.
	Holder   string  `json:"holder"`
	Retained uint64  `json:"retained_bytes"`
	Percent  float64 `json:"percent"`
	// Class and Instances say what piles up.
	Class     string `json:"class"`
	Instances uint64 `json:"instances"`
	// Path leads from a root to one of those instances.
	Path     []objects.Step `json:"path" table:"-"`
	Contents []Share        `json:"contents" table:"-"`
	Samples  []Sample       `json:"samples" table:"-"`
	Verdict  Verdict        `json:"verdict"`
	// Growth is nil if the evidence does not show it.
	Growth *int64 `json:"growth_bytes"`
	// Native is the memory outside the heap.
	Native uint64 `json:"native_bytes"`

	grows bool
	// scattered says that the Holder is only one of many.
	scattered bool
	// reason is why it is no suspect, or "".
	reason string
}

func (s *Suspect) size() uint64 { return s.Retained + s.Native }

// Dominator is a row of the dominator tree, in depth-first order.
type Dominator struct {
	Depth int `json:"depth"`
	// Via is empty unless the row above in the tree refers to the object directly.
	Via string `json:"via"`
	objects.Object
}

// Share is what the instances of a class take.
type Share struct {
	Class     string `json:"class"`
	Instances uint64 `json:"instances"`
	Shallow   uint64 `json:"shallow_bytes"`
	// Retained counts what several of the instances retain only once.
	Retained uint64 `json:"retained_bytes"`

	// key is what the objects were counted by.
	key uint32
}

// Duplicate is a text that several Strings have their own copy of.
type Duplicate struct {
	Text   string `json:"text"`
	Copies uint64 `json:"copies"`
	Wasted uint64 `json:"wasted_bytes"`
}
