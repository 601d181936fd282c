"""The page's style. Each colour of text has a contrast of at least 4.5 to 1, by day and by night."""

COLOURS = ("first", "second")
"""The class of each player."""

STYLE = """
:root { color-scheme: light dark; --back: #fff; --ink: #16181d; --note: #565c68; --line: #8884;
  --first: #1660b8; --second: #ad4210; --marked: #fbefcf; }
@media (prefers-color-scheme: dark) { :root { --back: #14161b; --ink: #e6e9ef; --note: #a6aebd;
  --first: #6db3ff; --second: #ff9a60; --marked: #3a3018; } }
body { max-width: 1100px; margin: 1.5em auto; padding: 0 12px; background: var(--back); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
h1 { font-size: 1.5em; } h2 { font-size: 1.25em; } h3 { margin: 0; font-size: 1em; }
ol, ul { margin: 0; padding: 0; list-style: none; }
bdi { overflow-wrap: anywhere; }
.first { color: var(--first); } .second { color: var(--second); } .note { color: var(--note); }

.chart { margin: 24px 16px 28px 42px; height: 260px; }
.chart > svg { width: 100%; height: 100%; overflow: visible; }
svg text { fill: currentColor; font-size: 13px; } svg line { stroke: var(--line); } svg rect { fill: #8882; }
svg svg { overflow: visible; }
polyline { fill: none; stroke: currentColor; stroke-width: 2.5; stroke-linejoin: round;
  vector-effect: non-scaling-stroke; }
polyline.first, polyline.second { stroke-width: 1.2; stroke-dasharray: 4 3; }
.key { display: flex; flex-wrap: wrap; gap: 0 2em; }
.key li::before { content: ""; display: inline-block; width: 2em; margin: 0 .5em .3em 0; border-top: 2px dashed; }
.key .both::before { border-top: 3px solid; }

.turns > li { display: grid; grid-template-columns: 10em 1fr 1fr; gap: .4em 1.5em; padding: .6em 0;
  border-top: 1px solid var(--line); }
.turns p { margin: 0; }

label { display: inline-block; margin: 0 1.2em .6em 0; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-size: 13px; }
th, td { padding: .3em .4em; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
thead th { position: sticky; top: 0; background: var(--back); }
thead span { display: block; font-weight: normal; }
.when { display: inline-block; min-width: 5.6em; color: var(--note); }
.surprise { background: var(--marked); }
body:not(:has(:checked)) .worker,
body:has(#differences:checked) table li:not(.differs),
body:has(#surprises:checked) table li:not(.surprise) { display: none; }

@media (max-width: 700px) {
  .turns > li { grid-template-columns: 1fr; }
  .when { min-width: 0; }
  td .note { display: block; padding-left: 1em; }
}
"""
