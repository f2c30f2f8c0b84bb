<PokerGame name="Two-card madness">
  <Description>
    Two cards each and one round of betting; any pair beats any high card.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <Ante>5</Ante>
  <MinBet>10</MinBet>
  <Betting limit="no"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player" count="2"/>
    <Sequence type="bet"/>
  </Sequences>
</PokerGame>
