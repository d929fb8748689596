% String rewriting as incremental planning. The grounder keeps only the cells that can be reached.
% Facts: rewrite(Rule,Size,Growth), left(Rule,Offset,Letter), right(Rule,Offset,Letter),
% reverse(Rule), swap(Rule), image(Rule,Letter,Letter), limit(Rule,Uses), first_only,
% holds(Cell,Letter,0), length(Size,0), goal(Cell,Letter), goal_length(Size), shrink(Most).

#program step(t).
place(N,t) :- length(N,t-1).
place(P-1,t) :- place(P,t), P > 0.
occurs(R,P,t) :- rewrite(R,0,_), place(P,t).
occurs(R,P,t) :- left(R,0,F), holds(P,F,t-1), holds(P+J,C,t-1) : left(R,J,C).
earlier(R,P+1,t) :- first_only, occurs(R,P,t).
earlier(R,P+1,t) :- earlier(R,P,t), place(P,t).

{ apply(R,P,t) : occurs(R,P,t), not earlier(R,P,t);
  whole(R,t) : reverse(R);
  whole(R,t) : swap(R) } = 1.
use(R,t) :- apply(R,_,t).
use(R,t) :- whole(R,t).
:- limit(R,N), N < t, #count { T : use(R,T) } > N.

head(P-1,t) :- apply(_,P,t), P > 0.
head(I-1,t) :- head(I,t), I > 0.
tail(P+N,t) :- apply(R,P,t), rewrite(R,N,_).
tail(I+1,t) :- tail(I,t), place(I+1,t).
shift(D,t) :- use(R,t), rewrite(R,_,D).
shift(0,t) :- whole(_,t).
reversed(N,t) :- whole(R,t), reverse(R), length(N,t-1).

length(N+D,t) :- length(N,t-1), shift(D,t), N+D >= 0.
holds(I,C,t) :- holds(I,C,t-1), head(I,t).
holds(P+J,C,t) :- apply(R,P,t), right(R,J,C).
holds(I+D,C,t) :- holds(I,C,t-1), tail(I,t), shift(D,t), I+D >= 0.
holds(N-1-I,C,t) :- holds(I,C,t-1), reversed(N,t), I < N.
holds(I,D,t) :- holds(I,C,t-1), whole(R,t), image(R,C,D).

% Implied, but they let the goal propagate backwards.
cell(I,t) :- holds(I,_,t).
:- cell(I,t), #count { C : holds(I,C,t) } > 1.
:- #count { N : length(N,t) } != 1.

#program check(t).
#external query(t).
:- query(t), goal(I,C), not holds(I,C,t).
:- query(t), goal_length(N), not length(N,t).
:- query(t), goal_length(G), shrink(S), length(N,T), N > G + (t-T)*S.
