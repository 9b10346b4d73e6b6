package limit

import (
	"context"
	"errors"
	"io"

	"golang.org/x/sync/semaphore"
)

// The sizes are those of a list as kube-apiserver sends it, in JSON.
const (
	// freeBytes are not counted, so that a small list never waits for a large one.
	freeBytes = 512 << 10
	// PageBytes is the most that a list has if the client can ask for the rest.
	PageBytes = 16 << 20
	// ListBytes is the most that all lists together, and so any one, have in memory.
	ListBytes = 96 << 20
)

// The errors of a Share's reader.
var (
	// ErrCrowded means that other lists have the memory. Drop what was read, call Wait, and start again.
	ErrCrowded = errors.New("other lists have the memory")
	// ErrTooLarge means that the list is over the reader's own limit.
	ErrTooLarge = errors.New("the list is too large")
)

// Budget is the memory for lists. The size of a list is known only once it has been read, so each takes its share
// as it reads.
type Budget struct{ bytes *semaphore.Weighted }

// NewBudget returns a budget of ListBytes.
func NewBudget() *Budget { return &Budget{semaphore.NewWeighted(ListBytes)} }

// Share is the part of a Budget that one request holds.
type Share struct {
	budget    *Budget
	expansion int64
	held      int64
	// needed is how much the last reader had read when it stopped.
	needed int64
}

// Share returns an empty share for the request of ctx.
func (b *Budget) Share(ctx context.Context) *Share {
	return &Share{budget: b, expansion: expansionOf(ctx)}
}

// Release gives the share back.
func (s *Share) Release() {
	s.budget.bytes.Release(s.held)
	s.held = 0
}

// Wait trades the share for one that has room for a page or, if the list is known to be larger, for any list.
// It holds nothing while it waits, so two lists never wait for each other.
func (s *Share) Wait(ctx context.Context) error {
	wanted := int64(PageBytes)
	if s.needed > PageBytes {
		wanted = ListBytes
	}
	s.Release()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if s.budget.bytes.Acquire(ctx, wanted) != nil {
		return busy("large lists")
	}
	s.held = wanted
	return nil
}

// Reader makes the share grow with what is read from r, up to maxBytes.
func (s *Share) Reader(r io.Reader, maxBytes int64) io.Reader {
	s.needed = 0
	return &meter{share: s, source: r, maxBytes: maxBytes}
}

type meter struct {
	share    *Share
	source   io.Reader
	maxBytes int64
	// refusal is kept, because a JSON decoder may ignore an error and read on.
	refusal error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.refusal == nil {
		n, err = m.source.Read(p)
		m.refusal = m.share.grow(n, m.maxBytes)
	}
	if m.refusal != nil {
		return 0, m.refusal
	}
	return n, err
}

func (s *Share) grow(n int, maxBytes int64) error {
	s.needed += int64(n) * s.expansion
	if s.needed > maxBytes {
		return ErrTooLarge
	}
	if more := s.needed - s.held; more > 0 && s.needed > freeBytes {
		if !s.budget.bytes.TryAcquire(more) {
			return ErrCrowded
		}
		s.held += more
	}
	return nil
}
