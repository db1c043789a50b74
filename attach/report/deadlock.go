package report

import (
	"slices"
	"strings"

	"govm/internal/cycle"
	pb "govm/proto/govmv1"
)

// FindDeadlocks returns the cycles among threads that wait for each other's locks.
func FindDeadlocks(threads []*pb.Thread) (found []*pb.Deadlock) {
	byID, owners := threadsByID(threads), lockOwners(threads)
	ids := make([]int64, len(threads))
	for i, thread := range threads {
		ids[i] = thread.Id
	}
	for _, members := range cycle.Find(ids, func(id int64) int64 { return ownerOf(awaited(byID[id]), owners) }) {
		found = append(found, &pb.Deadlock{ThreadIds: members})
	}
	return found
}

// Wait is a thread's need of a lock.
type Wait struct {
	Thread *pb.Thread
	Lock   *pb.Object
	// Owner is nil if the dump does not show it.
	Owner *pb.Thread
}

// FindWaits lists the threads that wait to enter a monitor or to get a lock of java.util.concurrent.
func FindWaits(threads []*pb.Thread) (waits []Wait) {
	byID, owners := threadsByID(threads), lockOwners(threads)
	delete(byID, 0)
	for _, thread := range threads {
		lock := awaited(thread)
		parked := pending(thread)
		isLock := strings.Contains(parked.GetObject().GetClassName(), "Lock") // a Condition's class has only "locks"
		if lock == nil && parked.GetKind() == pb.Lock_PARKING && isLock {
			lock = parked
		}
		if lock.GetObject() != nil {
			waits = append(waits, Wait{thread, lock.Object, byID[ownerOf(lock, owners)]})
		}
	}
	return waits
}

func ownerOf(lock *pb.Lock, monitorOwners map[uint64]int64) int64 {
	if lock.GetOwnerId() == 0 && lock.GetObject() != nil {
		return monitorOwners[lock.Object.Address]
	}
	return lock.GetOwnerId()
}

func threadsByID(threads []*pb.Thread) map[int64]*pb.Thread {
	byID := make(map[int64]*pb.Thread, len(threads))
	for _, thread := range threads {
		byID[thread.Id] = thread
	}
	return byID
}

// Blocker is the object that a thread waits for or on, or nil.
func Blocker(thread *pb.Thread) *pb.Object { return pending(thread).GetObject() }

// pending returns the lock that a thread waits for or on.
func pending(thread *pb.Thread) *pb.Lock {
	if len(thread.GetFrames()) == 0 {
		return nil
	}
	var found *pb.Lock
	if i := slices.IndexFunc(thread.Frames[0].Locks, IsWait); i >= 0 {
		found = thread.Frames[0].Locks[i]
	}
	if found.GetObject() != nil || !InObjectWait(thread) {
		return found
	}
	// HotSpot cannot name the monitor of a compiled wait. It is taken to be the last one that the thread entered.
	for _, frame := range thread.Frames {
		for _, lock := range frame.Locks {
			if lock.Object != nil && (lock.Kind == pb.Lock_LOCKED || lock.Kind == pb.Lock_WAITING_TO_RELOCK) {
				return &pb.Lock{Kind: pb.Lock_WAITING_ON, Object: lock.Object}
			}
		}
	}
	return found
}

// IsWait tells a lock that a thread waits for or on from one that it has taken.
func IsWait(lock *pb.Lock) bool {
	return lock.Kind != pb.Lock_LOCKED && lock.Kind != pb.Lock_ELIMINATED
}

// InObjectWait tells whether a thread's innermost frame is Object.wait.
func InObjectWait(thread *pb.Thread) bool {
	frames := thread.GetFrames()
	return len(frames) > 0 && frames[0].ClassName == "java.lang.Object" && strings.HasPrefix(frames[0].Method, "wait")
}

// awaited returns the lock that a thread needs in order to go on, if another thread can own it.
func awaited(thread *pb.Thread) *pb.Lock {
	lock := pending(thread)
	notified := thread.GetState() == pb.Thread_BLOCKED // HotSpot 8 still says "waiting on"
	if lock.GetKind() == pb.Lock_WAITING_ON && !notified || lock.GetKind() == pb.Lock_PARKING && lock.OwnerId == 0 {
		return nil
	}
	return lock
}

// HeldLocks lists a thread's monitors and synchronizers.
// A thread in Object.wait lists that monitor as locked but has released it.
func HeldLocks(thread *pb.Thread) (held []*pb.Object) {
	var released uint64
	if lock := pending(thread); lock.GetKind() != pb.Lock_PARKING {
		released = lock.GetObject().GetAddress()
	}
	for _, frame := range thread.Frames {
		for _, lock := range frame.Locks {
			if lock.Kind == pb.Lock_LOCKED && lock.Object != nil && lock.Object.Address != released {
				held = append(held, lock.Object)
			}
		}
	}
	return append(held, thread.Synchronizers...)
}

// lockOwners maps a lock's address to its owner.
func lockOwners(threads []*pb.Thread) map[uint64]int64 {
	owners := map[uint64]int64{}
	for _, thread := range threads {
		for _, lock := range HeldLocks(thread) {
			owners[lock.Address] = thread.Id
		}
	}
	return owners
}
