/// A loss at one margin, with its first two derivatives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loss {
    /// The loss.
    pub value: f64,
    /// Its first derivative by the margin.
    pub slope: f64,
    /// Its second derivative.
    pub curvature: f64,
}

/// The modified Huber loss (Zhang, 2004) of a margin, which is a score times its label of 1 or -1.
///
/// It is quadratic near the boundary and only linear far on the wrong side, so a positive that hides among
/// the unlabelled rows pulls no harder than any other error.
#[inline]
pub fn modified_huber(margin: f64) -> Loss {
    if margin >= 1.0 {
        Loss { value: 0.0, slope: 0.0, curvature: 0.0 }
    } else if margin > -1.0 {
        Loss { value: (1.0 - margin) * (1.0 - margin), slope: 2.0 * (margin - 1.0), curvature: 2.0 }
    } else {
        Loss { value: -4.0 * margin, slope: -4.0, curvature: 0.0 }
    }
}
