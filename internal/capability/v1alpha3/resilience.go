package v1alpha3

// Resilience holds Resilience4j's settings, under its names.
type Resilience struct {
	// CircuitBreaker stops calls to an upstream that keeps failing.
	// +optional
	CircuitBreaker *CircuitBreaker `json:"circuitBreaker,omitempty"`
	// Retry repeats a call that failed.
	// +optional
	Retry *Retry `json:"retry,omitempty"`
	// Bulkhead limits the calls under way.
	// +optional
	Bulkhead *Bulkhead `json:"bulkhead,omitempty"`
	// RateLimiter limits the calls in a period.
	// +optional
	RateLimiter *RateLimiter `json:"rateLimiter,omitempty"`
}

// Duration is a whole number of ms, s, m or h, such as 500ms.
//
// +kubebuilder:validation:Pattern=`^[0-9]{1,9}(ms|s|m|h)$`
type Duration string

// Count is a number of calls.
//
// +kubebuilder:validation:Minimum=1
type Count int32

// CircuitBreaker stops calls to an upstream that keeps failing.
type CircuitBreaker struct {
	// FailureRateThreshold is the percentage of failed calls that opens the breaker.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	FailureRateThreshold int32 `json:"failureRateThreshold"`
	// SlidingWindowSize is how many calls that rate is taken over.
	SlidingWindowSize Count `json:"slidingWindowSize"`
	// WaitDurationInOpenState is how long it stays open.
	WaitDurationInOpenState Duration `json:"waitDurationInOpenState"`
	// PermittedNumberOfCallsInHalfOpenState is how many trial calls follow.
	PermittedNumberOfCallsInHalfOpenState Count `json:"permittedNumberOfCallsInHalfOpenState"`
}

// Retry repeats a call that failed.
type Retry struct {
	// MaxAttempts includes the first.
	MaxAttempts Count `json:"maxAttempts"`
	// WaitDuration is the pause between two.
	WaitDuration Duration `json:"waitDuration"`
}

// Bulkhead limits the calls under way.
type Bulkhead struct {
	// MaxConcurrentCalls is how many may be under way.
	MaxConcurrentCalls Count `json:"maxConcurrentCalls"`
	// MaxWaitDuration is how long another waits for its turn.
	MaxWaitDuration Duration `json:"maxWaitDuration"`
}

// RateLimiter limits the calls in a period.
type RateLimiter struct {
	// LimitForPeriod is how many calls each period allows.
	LimitForPeriod Count `json:"limitForPeriod"`
	// LimitRefreshPeriod is the period.
	LimitRefreshPeriod Duration `json:"limitRefreshPeriod"`
}
