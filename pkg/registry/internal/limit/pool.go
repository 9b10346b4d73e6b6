package limit

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// patience is how long a request waits for its turn. It leaves most of the request's minute for the work.
const patience = 20 * time.Second

func busy(with string) error {
	const retryAfterSeconds = 1
	return apierrors.NewTooManyRequests("Telark's API server has too many "+with+" at once; try again", retryAfterSeconds)
}

// A pool lets a number of requests run at once, and a number more wait.
// One user gets half of each, so that stalled requests cannot lock the others out.
type pool struct {
	name        string
	size, queue int
	seats       *semaphore.Weighted

	mu      sync.Mutex
	present int
	users   map[string]*tenant
}

// A tenant is a user who has requests in a pool, running or waiting.
type tenant struct {
	present int
	seats   *semaphore.Weighted
}

func newPool(name string, size, queue int) *pool {
	return &pool{name: name, size: size, queue: queue, seats: semaphore.NewWeighted(int64(size)), users: map[string]*tenant{}}
}

// run calls serve once the user has a seat. It returns a 429 if the queue is full, or if the wait is too long.
func (p *pool) run(ctx context.Context, user string, serve func()) error {
	t := p.enter(user)
	if t == nil {
		return busy(p.name)
	}
	defer p.leave(user, t)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if t.seats.Acquire(ctx, 1) != nil {
		return busy(p.name)
	}
	defer t.seats.Release(1)
	if p.seats.Acquire(ctx, 1) != nil {
		return busy(p.name)
	}
	defer p.seats.Release(1)
	serve()
	return nil
}

func (p *pool) enter(user string) *tenant {
	p.mu.Lock()
	defer p.mu.Unlock()
	t, room := p.users[user], p.size+p.queue
	if t == nil {
		t = &tenant{seats: semaphore.NewWeighted(int64(p.size / 2))}
	}
	if p.present >= room || t.present >= room/2 {
		return nil
	}
	p.users[user] = t
	p.present++
	t.present++
	return t
}

func (p *pool) leave(user string, t *tenant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.present--
	if t.present--; t.present == 0 {
		delete(p.users, user)
	}
}
