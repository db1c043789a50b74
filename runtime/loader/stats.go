package loader

// Stats count the classes that have been loaded and unloaded.
type Stats struct {
	ClassesLoaded, ClassesUnloaded, BytesLoaded, BytesUnloaded int64
	// ClassLoadNanos is the time spent reading, parsing and verifying classes.
	ClassLoadNanos, ClassVerifyNanos, ClassInitNanos int64
}

// ReadStats may be called from any goroutine.
func ReadStats() Stats {
	registry.mu.Lock()
	stats := registry.stats
	registry.mu.Unlock()
	stats.ClassVerifyNanos = registry.verifyNanos.Load()
	stats.ClassInitNanos = registry.initNanos.Load()
	stats.ClassLoadNanos = registry.loadNanos.Load() + stats.ClassVerifyNanos
	return stats
}
