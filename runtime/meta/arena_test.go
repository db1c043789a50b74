package meta_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"govm/gc/heap"
	"govm/internal/must"
	"govm/runtime/meta"
)

func reserve(t *testing.T) {
	if err := heap.Reserve(1 << 20); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = heap.Release() })
}

func TestBlocksAreZeroedAndNeverOverlap(t *testing.T) {
	reserve(t)
	rapid.Check(t, func(t *rapid.T) {
		space := new(meta.Space)
		arenas := []*meta.Arena{space.NewArena(), space.NewArena(), space.NewArena()}
		blocks := make([][][]byte, len(arenas))
		free := func(owner int) {
			for _, block := range blocks[owner] {
				if bytes.Count(block, []byte{byte(owner + 1)}) != len(block) {
					t.Fatal("a block was overwritten")
				}
			}
			arenas[owner].Free()
			blocks[owner] = nil
		}
		for _, size := range rapid.SliceOfN(rapid.IntRange(0, 200_000), 20, 60).Draw(t, "sizes") {
			owner := rapid.IntRange(0, len(arenas)-1).Draw(t, "owner")
			if size%5 == 0 {
				free(owner)
				continue
			}
			_, block, err := meta.NewSlice[byte](arenas[owner], size)
			if err != nil || bytes.Count(block, []byte{0}) != size {
				t.Fatalf("a new block is not zero, or: %v", err)
			}
			copy(block, bytes.Repeat([]byte{byte(owner + 1)}, size))
			blocks[owner] = append(blocks[owner], block)
		}
		for owner := range arenas {
			free(owner)
		}
		if usage := space.Usage(); usage.Used != 0 || usage.Committed != 0 {
			t.Fatalf("an empty space has %+v", usage)
		}
	})
}

// fill allocates blocks of one size until there is no room.
func fill(arena *meta.Arena, size uintptr) (total uintptr, err error) {
	for {
		if _, err := arena.Allocate(size); err != nil {
			return total, err
		}
		total += size
	}
}

func TestFreedRoomServesAnyOtherSize(t *testing.T) {
	reserve(t)
	arena := new(meta.Space).NewArena()
	for _, size := range []uintptr{1 << 10, 33 << 20, 530_000, 64 << 10} {
		if total, err := fill(arena, size); !errors.Is(err, meta.ErrFull) || total < heap.MetaMapped/10*9 {
			t.Errorf("blocks of %d bytes ended after %d bytes with %v", size, total, err)
		}
		arena.Free()
	}
}

func TestTheLastRoomIsKeptForLoadedClasses(t *testing.T) {
	reserve(t)
	space := &meta.Space{Limit: 16 << 20}
	unloadable, permanent := space.NewArena(), space.NewArena()
	permanent.Permanent = true
	for space.AdmitClass(1000) == nil {
		must.Get(unloadable.Allocate(1000))
	}
	for _, arena := range []*meta.Arena{unloadable, permanent} {
		if total, err := fill(arena, 1000); !errors.Is(err, meta.ErrLimit) || total < 256<<10 {
			t.Errorf("ended after %d more bytes with %v", total, err)
		}
	}
	if committed := space.Usage().Committed; committed != space.Limit {
		t.Errorf("%d bytes are committed", committed)
	}
}

func TestFreedPagesGoBackToTheSystem(t *testing.T) {
	reserve(t)
	const size = 4 << 20
	space := new(meta.Space)
	var arenas []*meta.Arena
	for len(space.Used()) < size {
		arena := space.NewArena()
		*(*byte)(must.Get(arena.Allocate(100)).Pointer()) = 1
		arenas = append(arenas, arena)
	}
	for _, arena := range arenas {
		arena.Free()
	}
	resident := make([]byte, (size-heap.PageStep)/os.Getpagesize())
	start := heap.Meta(heap.PageStep).Pointer()
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(start), size-heap.PageStep,
		uintptr(unsafe.Pointer(&resident[0])))
	if errno != 0 || slices.Max(resident) != 0 {
		t.Errorf("pages are still resident, or: %v", errno)
	}
}
